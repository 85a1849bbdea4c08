"""Times a render with and without `--watch` and a viewer, in turns.

    python3 scripts/measure_watch.py PATH/TO/easel ROUNDS PLUGIN FLAG...

The flags go to `easel render`, which runs in a temporary folder. The viewer takes video, but does not decode it.
"""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from serve_client import PacedViewer, Server


def plain_s(easel: Path, arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        render = subprocess.run([easel, "render", *arguments], cwd=folder, check=False, capture_output=True, text=True)
        if render.returncode != 0:
            sys.exit(render.stderr)
        return time.monotonic() - start


def watched_s(easel: Path, arguments: list[str]) -> tuple[float, int]:
    """Also returns how many pictures the viewer got."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        render = Server(easel, [*arguments, "--watch", "--port", "0"], Path(folder), "render")
        try:
            viewer = PacedViewer(render, None)
        except ConnectionError:
            sys.exit(f"the render ended before a viewer could join; give it more frames\n{render.output()}")
        with contextlib.suppress(ConnectionError):
            while True:
                viewer.receive()
        if render.process.wait() != 0:
            sys.exit(render.output())
        return time.monotonic() - start, viewer.pictures


def round_s(easel: Path, arguments: list[str], is_plain_first: bool) -> tuple[float, float, int]:
    if is_plain_first:
        return plain_s(easel, arguments), *watched_s(easel, arguments)
    watched = watched_s(easel, arguments)
    return plain_s(easel, arguments), *watched


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    easel, rounds, arguments = Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:]
    # This compiles the plugin.
    plain_s(easel, [*arguments, "--frames", "2"])
    runs = []
    for number in range(rounds):
        runs.append(round_s(easel, arguments, number % 2 == 0))
        print("{:.2f} s, and {:.2f} s watched".format(*runs[-1]), file=sys.stderr)
    plain, watched, pictures = (statistics.median(column) for column in zip(*runs, strict=True))
    ratios = sorted(with_it / without for without, with_it, _ in runs)
    print(
        f"{plain:.2f} s, and {watched:.2f} s watched, with {pictures / watched:.1f} pictures a second: "
        f"{statistics.median(ratios):.3f} times as long; {ratios[0]:.3f} to {ratios[-1]:.3f} in {rounds} rounds"
    )


if __name__ == "__main__":
    main()
