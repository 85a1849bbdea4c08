"""Measures what watching costs a PyTorch loop, under Easel and under its peers, in about a minute.

    python3 scripts/measure_python.py [VIEWER...]

The loop makes a 1920x1080 float picture in steps of about 400 microseconds, and shows every one with Easel. The
peers are quicker when given 60 a second, so they get that. Each viewer has a process of its own, which first times the
same loop unwatched. The peers need `pip install pyviewer polyscope`, and all but the browser need a display. It exits 1
if a target is missed or a viewer cannot run.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from serve_client import Address, Viewer

STEP_S = 400e-6
PICTURES_A_SECOND = 60
ROUNDS = 5
MOST_STEPS_AHEAD = 8
LEAST_KEPT = {"window": 0.86, "browser": 0.92}
LEAST_PICTURES_A_SECOND = 57
LONGEST_CALL_S = 25e-6

Show = Callable[[torch.Tensor], object]


class Loop:
    """A sum of as many waves as fill a step."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.device = torch.device(options.device)
        self.seconds: float = options.seconds
        self.channels = 3 if options.color else 1
        self.time = 0.0
        self.set_waves(8)
        for _ in range(2):
            self.set_waves(max(1, round(len(self.phases) * STEP_S * self.rate(lambda picture: None))))
        self.unwatched = statistics.median(self.rate(lambda picture: None) for _ in range(ROUNDS))

    def set_waves(self, count: int) -> None:
        y, x = torch.meshgrid(*(torch.arange(side, device=self.device) for side in (1080, 1920)), indexing="ij")
        angles = torch.arange(count * self.channels, device=self.device).view(count, self.channels, 1, 1)
        self.phases = 0.02 * (x * angles.cos() + y * angles.sin())

    def step(self) -> torch.Tensor:
        self.time += 0.002
        return (self.phases + self.time).sin_().mean(0).squeeze(0)

    def finish(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize()

    def rate(self, show: Show) -> float:
        """Steps a second."""
        show(self.step())
        self.finish()
        start, steps = time.perf_counter(), 0
        while time.perf_counter() < start + self.seconds:
            show(self.step())
            steps += 1
        self.finish()
        return steps / (time.perf_counter() - start)

    def call_time(self, show: Show) -> float:
        """The mean. With a full queue a launch waits for the GPU, so it is emptied before it fills."""
        times: list[float] = []
        start = time.perf_counter()
        while time.perf_counter() < start + self.seconds / 2:
            picture = self.step()
            before = time.perf_counter()
            show(picture)
            times.append(time.perf_counter() - before)
            if len(times) % 50 == 0:
                self.finish()
        return statistics.fmean(times)

    def report(self, show: Show, count_pictures: Callable[[], int]) -> None:
        self.rate(show)
        start, before = time.perf_counter(), count_pictures()
        kept = [self.rate(show) / self.unwatched for _ in range(ROUNDS)]
        pictures = (count_pictures() - before) / (time.perf_counter() - start)
        times = [self.call_time(show) for _ in range(ROUNDS)]
        calls = {"call_s": statistics.median(times), "slowest_s": max(times), "clone_s": self.call_time(torch.clone)}
        figures = {"step_s": 1 / self.unwatched, "kept": statistics.median(kept), "worst": min(kept)}
        print(json.dumps({**figures, "pictures": pictures, **calls}), flush=True)


def under_easel(loop: Loop, kind: Any, counter: Path) -> None:
    import kernel_easel as easel

    if kind == "window":
        os.environ["EASEL_WIDGET_MAP"] = str(counter)
    with easel.Viewer(kind=kind, port=0) as viewer:
        watcher = viewer.address and subprocess.Popen([sys.executable, __file__, "--watch", viewer.address, counter])
        while not counter.exists():
            time.sleep(0.05)
        # The last word of either file is the count of pictures so far.
        loop.report(easel.imshow, lambda: int(counter.read_text().split()[-1]))
        shown = loop.step()
        red = shown[0].clamp(0, 1) if shown.ndim == 3 else (shown - shown.min()) / (shown.max() - shown.min())
        assert abs(easel.imshow(shown).picture()[..., 0] - 255 * red.cpu().numpy()).max() <= 1, "the picture is wrong"
    if watcher:
        watcher.wait()


def watch(address: str, counter: Path) -> None:
    """What a browser does, but for decoding."""
    page = Viewer(Address(address), size=(1920, 1080))
    try:
        while True:
            page.receive()
            counter.with_suffix(".new").write_text(str(page.pictures))
            counter.with_suffix(".new").replace(counter)
    except ConnectionError:
        return


def paced(show: Show) -> Show:
    """The peers wait for all the work that is queued, so the host may not run far ahead of the GPU."""
    ticks = [0]
    queued: deque[torch.cuda.Event] = deque()

    def show_when_due(picture: torch.Tensor) -> None:
        if picture.is_cuda:
            queued.append(torch.cuda.current_stream().record_event())
            if len(queued) > MOST_STEPS_AHEAD:
                queued.popleft().synchronize()
        ticks.append(int(time.monotonic() * PICTURES_A_SECOND))
        if ticks.pop(0) != ticks[0]:
            show(picture)

    return show_when_due


def under_pyviewer(loop: Loop) -> None:
    from pyviewer.docking_viewer import DockingViewer
    from pyviewer.gl_viewer import get_cuda_plugin

    # It is compiled on first use, and without it the pictures go through the host.
    if loop.device.type == "cuda" and get_cuda_plugin() is None:
        sys.exit("its CUDA plugin cannot be built; it needs libgl-dev, libegl-dev and libglew-dev")
    uploads: set[float] = set()

    def compute(viewer: Any) -> None:
        show = paced(lambda picture: viewer.update_image(img_hwc=picture[..., None].expand(-1, -1, 3)))
        loop.report(show, lambda: len(uploads))
        os._exit(0)

    def draw_overlay(viewer: Any, draw_list: object) -> None:
        uploads.add(viewer.last_upload_dt)
        # Its only pace is the screen's refresh, which a virtual display lacks.
        time.sleep(-time.monotonic() % (1 / PICTURES_A_SECOND))

    def setup_state(viewer: Any) -> None:
        from imgui_bundle import hello_imgui

        hello_imgui.get_runner_params().fps_idling.enable_idling = False

    members = {"compute": compute, "draw_overlay": draw_overlay, "setup_state": setup_state}
    type("Watcher", (DockingViewer,), members)("pyviewer")


def under_polyscope(loop: Loop) -> None:
    import polyscope

    polyscope.init()
    polyscope.set_enable_vsync(False)
    polyscope.set_frame_tick_limit_fps_mode("ignore_limits")
    polyscope.add_scalar_image_quantity("image", loop.step().cpu().numpy(), enabled=True, show_fullscreen=True)
    values = polyscope.get_quantity_buffer("image", "values")
    drawn = []

    def show(picture: torch.Tensor) -> None:
        if picture.is_cuda:
            values.update_data_from_device(picture)
        else:
            values.update_data(picture.flatten().numpy())
        polyscope.frame_tick()
        drawn.append(True)

    loop.report(paced(show), lambda: len(drawn))


def compare(options: argparse.Namespace) -> bool:
    """Returns whether all is well."""
    is_well = True
    print("viewer      step alone    kept   worst  pictures/s      a call       worst     clone()")
    for name in options.viewers or [*LEAST_KEPT, *([] if options.color else ["pyviewer", "polyscope"])]:
        flags = ["--device", options.device, "--seconds", str(options.seconds), "--alone", *options.color * ["--color"]]
        result = subprocess.run([sys.executable, __file__, name, *flags], capture_output=True, text=True)
        if result.returncode != 0:
            print(f"{name:<10} did not run: {(result.stderr.strip() or 'it crashed').splitlines()[-1]}")
            is_well = False
            continue
        found = SimpleNamespace(**json.loads(next(line for line in result.stdout.splitlines() if line[:1] == "{")))
        verdict = ""
        if name in LEAST_KEPT:
            is_met = found.kept >= LEAST_KEPT[name] and found.call_s <= LONGEST_CALL_S
            is_met = is_met and found.pictures >= LEAST_PICTURES_A_SECOND
            verdict = f"{'met' if is_met else 'MISSED'}: {LEAST_KEPT[name]:.0%} kept, {LONGEST_CALL_S * 1e6:.0f} µs"
            is_well = is_well and is_met
        print(
            f"{name:<10} {found.step_s * 1e6:>8.0f} µs {found.kept:>7.1%} {found.worst:>7.1%} {found.pictures:>11.1f} "
            f"{found.call_s * 1e6:>8.1f} µs {found.slowest_s * 1e6:>8.1f} µs {found.clone_s * 1e6:>8.1f} µs  {verdict}"
        )
    return is_well


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("viewers", nargs="*", metavar="VIEWER", help="window, browser, pyviewer or polyscope")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--color", action="store_true", help="a (3, H, W) picture, for Easel alone")
    parser.add_argument("--seconds", type=float, default=0.6, help="of each of the five rounds")
    parser.add_argument("--alone", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--watch", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.watch:
        watch(options.watch, Path(options.viewers[0]))
    elif not options.alone:
        return 0 if compare(options) else 1
    else:
        name, loop = options.viewers[0], Loop(options)
        with tempfile.TemporaryDirectory() as folder:
            if name in LEAST_KEPT:
                under_easel(loop, name, Path(folder, "count"))
            else:
                # They save their settings in the working folder.
                os.chdir(folder)
                {"pyviewer": under_pyviewer, "polyscope": under_polyscope}[name](loop)
    return 0


if __name__ == "__main__":
    sys.exit(main())
