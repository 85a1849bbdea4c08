"""Measures `easel serve` at 1920x1080 on loopback, in about five seconds.

    python3 scripts/measure_serve.py PATH/TO/easel [FLAG...]

Flags go to `easel serve`: --fps 240 lifts the pace of 60 pictures a second, to show the headroom. Both figures run to
a picture's last byte at the viewer, so a browser's decoding and drawing come on top.
"""

import random
import statistics
import struct
import sys
import tempfile
import time
from pathlib import Path

from serve_client import Server, Viewer

SIZE = (1920, 1080)
JPEG_FRAME_HEADER = b"\xff\xc0"
# Every pixel moves, with detail at several scales. With no gain it is black, and its file is a fraction of the size.
PLUGIN = """/* easel
params.gain = { default = 1.0, min = 0, max = 1 }
*/
__device__ float4 pixel(int2 at, float time, float gain) {
    const float rings = __sinf(hypotf(at.x - 960, at.y - 540) * 0.3f - 5 * time);
    const float weave = __sinf(at.x * 0.11f + time) * __sinf(at.y * 0.17f - time);
    return {gain * (0.5f + 0.5f * rings), gain * (0.5f + 0.5f * weave), gain * (0.5f + 0.5f * rings * weave), 1};
}
"""


def take_picture(viewer: Viewer) -> int:
    """Returns its size in bytes."""
    before = viewer.pictures
    viewer.until(lambda: viewer.pictures > before)
    return len(viewer.picture)


def measure_rate(viewer: Viewer, seconds: float) -> tuple[float, float]:
    """Pictures a second, and their mean size in bytes."""
    start = time.monotonic()
    sizes = []
    while time.monotonic() - start < seconds:
        sizes.append(take_picture(viewer))
    return len(sizes) / (time.monotonic() - start), statistics.mean(sizes)


def measure_delay_ms(viewer: Viewer, lit: bool, lit_bytes: float) -> float:
    """From sending a control's new value to having the first picture that shows it."""
    # A hand does not move in step with the frames.
    time.sleep(random.uniform(0, 1 / 60))
    start = time.monotonic()
    viewer.send("set", name="gain", value=[int(lit)])
    viewer.until(lambda: (len(viewer.picture) > lit_bytes / 3) == lit)
    return 1000 * (time.monotonic() - start)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "weave.cu").write_text(PLUGIN)
        server = Server(Path(sys.argv[1]).resolve(), ["weave.cu", "--port", "0", *sys.argv[2:]], Path(folder))
        try:
            viewer = Viewer(server, SIZE)
            for _ in range(20):
                take_picture(viewer)
            rate, size_bytes = measure_rate(viewer, 2.5)
            delays = [measure_delay_ms(viewer, turn % 2 == 1, size_bytes) for turn in range(20)]
        finally:
            server.stop()
    height, width = struct.unpack_from(">HH", viewer.picture, viewer.picture.index(JPEG_FRAME_HEADER) + 5)
    print(f"device: {viewer.latest['plugin']['device']}")
    print(f"pictures: {rate:.1f} a second at {width}x{height}, {size_bytes / 1000:.0f} kB each")
    print(f"control to picture: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")


if __name__ == "__main__":
    main()
