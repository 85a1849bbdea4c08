"""Measures `easel serve`, on loopback or through a shaped link. docs/remote.md has the method.

Other flags go to `easel serve`: --fps 240 lifts the pace of 60 pictures a second, to show the headroom.
"""

import argparse
import contextlib
import io
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measured_viewers import BrowserViewer, Pixels, ProtocolViewer, pixels_of
from PIL import Image
from serve_client import Address, Server
from shaped_link import ShapedLink

# Every pixel moves, with detail at several scales. The control changes all of them, and lights the corner.
WEAVE = """/* easel
params.lit = { default = 0.0, min = 0, max = 1 }
*/
__device__ float4 pixel(int2 at, float time, float lit) {
    if (at.x < 32 && at.y < 32) return {lit, lit, lit, 1};
    const float rings = __sinf(hypotf(at.x - 960, at.y - 540) * 0.1f - 5 * time + 2 * lit);
    const float weave = __sinf(at.x * 0.05f + time + lit) * __sinf(at.y * 0.07f - time);
    return {0.5f + 0.5f * rings, 0.5f + 0.5f * weave, 0.5f + 0.5f * rings * weave, 1};
}
"""
WARM_UP_S = 2


class Setting(NamedTuple):
    server: Server
    link: ShapedLink | None
    viewer: BrowserViewer | ProtocolViewer


@contextlib.contextmanager
def served(plugin: str, options: argparse.Namespace, flags: list[str]) -> Iterator[Setting]:
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        (folder / "weave.cu").write_text(WEAVE)
        server = Server(options.easel.resolve(), [plugin, "--port", "0", "--rate", "display", *flags], folder)
        stack.callback(server.stop)
        link = stack.enter_context(contextlib.closing(ShapedLink(server.port, *options.link))) if options.link else None
        address: Address = server.through(link.port) if link else server
        size = (options.page[0], options.page[1])
        viewer = (
            BrowserViewer(options.browser, address, size, options.pictures, folder)
            if options.browser
            else ProtocolViewer(address, size, options.pictures, folder)
        )
        stack.callback(viewer.close)
        while viewer.counts()[0] < 2:
            viewer.run(0.1)
        viewer.run(WARM_UP_S)
        yield Setting(server, link, viewer)


def busy_s(server: Server) -> float:
    """The processor time of the server's process, and of the one that it supervises."""
    ticks = 0
    for file in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields = file.read_text().rsplit(")", 1)[1].split()
            if server.process.pid in (int(file.parent.name), int(fields[1])):
                ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")


def psnr(picture: Pixels, exact: Pixels) -> float:
    error = float(np.mean((picture - exact) ** 2))
    return 10 * np.log10(255**2 / error) if error > 0 else np.inf


def jpeg_psnr(exact: Pixels, size_bytes: float) -> float:
    """At the lowest quality that takes at least so many bytes, which gives JPEG the benefit of the doubt."""
    image = Image.fromarray(exact.astype(np.uint8))
    for quality in range(1, 101):
        file = io.BytesIO()
        image.save(file, "JPEG", quality=quality, subsampling=0 if quality >= 90 else 2)
        if file.tell() >= size_bytes:
            break
    return psnr(pixels_of(file.getvalue()), exact)


def measure_pictures(setting: Setting, seconds: float) -> str:
    server, link, viewer = setting
    start = (time.monotonic(), busy_s(server), *viewer.counts())
    if link:
        link.queues_ms.clear()
    viewer.run(seconds)
    elapsed_s, core_s, pictures, size_bytes = np.subtract((time.monotonic(), busy_s(server), *viewer.counts()), start)
    form = viewer.form()
    text = f"{pictures / elapsed_s:.1f} a second at {'x'.join(map(str, viewer.state()['size']))} as {form}"
    text += f", {8e-6 * size_bytes / elapsed_s:.2f} Mbit/s, {core_s / elapsed_s:.2f} cores"
    if link:
        text += f", queue {statistics.median(link.queues_ms):.0f} ms, at worst {max(link.queues_ms):.0f}"
    if form != "lossless":
        # This pause draws nothing again, so the encoder gets no second try at the last picture.
        viewer.send("until", value=viewer.state()["frame"] + 45)
        last, exact = viewer.last_and_exact()
        text += f", {psnr(last, exact):.1f} dB against JPEG's {jpeg_psnr(exact, size_bytes / pictures):.1f}"
    return text


def measure_controls(viewer: BrowserViewer | ProtocolViewer, count: int) -> str:
    """From sending a control's new value to the first picture that shows it."""
    changes = []
    for turn in range(count):
        changes.append((viewer.send("set", name="lit", value=[1 - turn % 2]), turn % 2 == 0))
        # A hand does not move in step with the frames.
        viewer.run(random.uniform(0.45, 0.5))
    # However slow the machine, the last change is in these.
    end = viewer.counts()[0] + 20
    while viewer.counts()[0] < end:
        viewer.run(0.1)
    drawn = viewer.drawn()
    delays_ms = [
        1000 * (next(picture.at_s for picture in drawn if picture.at_s > sent_s and picture.is_lit == lit) - sent_s)
        for sent_s, lit in changes
    ]
    return f"median {statistics.median(delays_ms):.0f} ms, worst {max(delays_ms):.0f} ms, as {viewer.form()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("easel", type=Path, help="the program")
    parser.add_argument("--plugins", nargs="+", metavar="NAME", help="measure these pictures, and no control")
    parser.add_argument("--link", nargs=2, type=float, metavar=("MBIT_S", "ROUND_TRIP_MS"))
    parser.add_argument("--page", nargs=2, type=int, default=(1920, 1080), metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--browser", choices=("chromium", "firefox"), help="without it, vpxdec decodes afterwards")
    parser.add_argument("--pictures", choices=("automatic", "video", "jpeg"), default="automatic")
    parser.add_argument("--seconds", type=float, default=4, help="for the pictures of each plugin")
    parser.add_argument("--controls", type=int, default=20, help="how many changes to time")
    options, flags = parser.parse_known_args()
    for plugin in options.plugins or ["weave.cu"]:
        with served(plugin, options, flags) as setting:
            print(f"{plugin}: {measure_pictures(setting, options.seconds)}", flush=True)
    if not options.plugins:
        with served("weave.cu", options, flags) as setting:
            print(f"control to picture: {measure_controls(setting.viewer, options.controls)}")


if __name__ == "__main__":
    main()
