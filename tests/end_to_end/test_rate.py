"""Plugins that run free, `--until` and `--every`."""

import re
import time

import numpy as np
import pytest
from driver import read_picture
from PIL import Image, ImageSequence
from serve_client import Viewer
from test_serve import pixels, until_exactly
from window import eventually

# Each frame's time, number and sample leave their mark on every later picture.
STIRRED = """
__device__ unsigned stir(int at, const unsigned* old, float time, int frame, int sample, int salt) {
    return old[(at + 1) % 1024] * 31 + __float_as_uint(time) + frame * 7 + sample + at + salt;
}
__device__ uchar3 show(int at, const unsigned* cells) { return make_uchar3(cells[at], cells[at] >> 9, cells[at] >> 20); }
"""
STIR = '[[passes]]\nkernel = "stir"\ntarget = "cells"\nargs = { old = "cells.previous" }\n'
SHOW = '[[passes]]\nkernel = "show"\n'
CELLS = "size = [32, 32]\nparams.salt = { default = 0, min = 0, max = 9 }\nbuffers.cells = {}\n"

# The first pass prints, so it always runs. A frame's number is in every pixel, as a grey that JPEG keeps.
NUMBERED = """
__device__ int count(int at, int frame) { if (at == 0 && frame % 100 == 0) printf("frame %d\\n", frame); return frame; }
__device__ float show(int at, const int* counts, float level) { return level > 0 ? level : counts[at] % 8 / 7.0f; }
"""
COUNTS = """
size = [256, 256]
params.level = { default = 0.0, min = 0, max = 1 }
buffers.counts = {}
passes = [{ kernel = "count", target = "counts" }, { kernel = "show" }]
"""


def until_paused_after(viewer, frames):
    viewer.until(lambda: not viewer.latest["state"]["playing"] and viewer.latest["state"]["frame"] == frames - 1)


def test_a_viewer_that_comes_after_the_pause_sees_that_very_frame(cpu, serve):
    code = """
    __device__ float show(int at, const float* sum) { return sum[at] / 5; }
    __device__ float add(int at, const float* sum) { return sum[at] + 1; }"""
    settings = 'size = [8, 8]\nbuffers.sum = {}\npasses = [{ kernel = "show" }, { kernel = "add", target = "sum" }]'
    server = serve(cpu, cpu.write("a.cu", code, settings), "--rate", "max", "--until", "4")
    viewer = Viewer(server)
    until_paused_after(viewer, 4)
    late = Viewer(server, size=(333, 222))
    late.until(late.is_lossless)
    assert (pixels(late)[..., 0] == 153).all()


def test_points_show_while_the_plugin_runs_free_and_are_a_renders_after_a_pause(easel, serve):
    code = """
    __device__ float3 place(int at) { return {at - 0.5f, at * 0.5f, 0}; }
    __device__ float3 tint(int at) { return {1.0f - at, 1.0f * at, 0}; }
    __device__ float3 sky() { return {0, 0, 0.2f}; }"""
    settings = """
    size = [160, 96]
    buffers = { places = { size = [2] }, tints = { size = [2] } }
    passes = [{ kernel = "place", target = "places" }, { kernel = "tint", target = "tints" }, { kernel = "sky" }]
    draws = [{ points = "places", colors = "tints", point_size = 31 }]"""
    plugin = easel.write("a.cu", code, settings)
    expected = easel.render(plugin, "", "out.png")[..., :3]
    assert {(255, 0, 0), (0, 255, 0)} < set(map(tuple, expected.reshape(-1, 3)))
    viewer = Viewer(serve(easel, plugin, "--rate", "200"), (160, 96))
    viewer.until(lambda: viewer.pictures > 3)
    assert not viewer.is_lossless()
    # JPEG blurs the rims. A point that is missing, or in the wrong place, is 5% of the picture.
    assert (np.abs(pixels(viewer)[..., :3].astype(int) - expected).max(axis=-1) > 128).mean() < 0.01
    viewer.send("pause")
    viewer.until(viewer.is_lossless)
    assert np.array_equal(pixels(viewer)[..., :3], expected)


def test_a_redraw_has_the_sample_of_the_last_frame(cpu, serve):
    code = """
    __device__ float add(int at, const float* sum, int sample) { return (sample ? sum[at] : 0) + 0.6f; }
    __device__ float show(int at, const float* sum, int sample) { return sum[at] / (sample + 1); }"""
    settings = 'size = [1, 1]\nbuffers.sum = {}\npasses = [{ kernel = "add", target = "sum" }, { kernel = "show" }]'
    viewer = Viewer(serve(cpu, cpu.write("a.cu", code, settings), "--until", "4"))
    until_paused_after(viewer, 4)
    viewer.until(viewer.is_lossless)
    seen = viewer.pictures
    # The profiler needs the frame to be drawn again.
    viewer.send("watch", profile=True)
    viewer.until(lambda: viewer.latest["profile"]["passes"] and viewer.pictures > seen and viewer.is_lossless())
    assert (pixels(viewer)[..., 0] == 153).all()


@pytest.mark.parametrize("passes", [STIR + SHOW, SHOW + STIR], ids=["draws last", "draws first"])
def test_the_frames_are_those_of_a_render_at_any_rate(easel, serve, passes):
    plugin = easel.write("a.cu", STIRRED, CELLS + passes)
    clock = ("--time", "1.7", "--fps", "90")
    for rate, frames in [("max", 5000), ("2000", 500), ("display", 12)]:
        expected = easel.render(plugin, f"--frames {frames} {' '.join(clock)}", "out.png")
        server = serve(easel, plugin, "--rate", rate, "--until", str(frames), *clock)
        viewer = Viewer(server)
        until_paused_after(viewer, frames)
        until_exactly(viewer, expected)

        viewer.send("reset")
        viewer.until(lambda: viewer.latest["state"]["frame"] == 0)  # noqa: B023
        viewer.send("play")
        until_paused_after(viewer, frames)
        until_exactly(viewer, expected)
        assert server.stop() == 0


def test_it_runs_on_with_no_viewer_and_beside_one_that_takes_nothing(easel, serve):
    server = serve(easel, easel.write("a.cu", NUMBERED, 'rate = "max"' + COUNTS))

    def newest():
        return max(map(int, re.findall(r"frame (\d+)\n", server.output())), default=0)

    eventually(lambda: newest() >= 500, "frames with no viewer")
    viewer = Viewer(server)
    for count in range(1, 20):
        viewer.until(lambda: viewer.pictures > count)  # noqa: B023
        assert np.ptp(pixels(viewer)[..., :3]) == 0, "a torn picture"
    viewer.acknowledges = False
    goal = newest() + 2000
    eventually(lambda: newest() >= goal, "frames beside a viewer that has stopped")


def test_controls_pause_and_run_to(easel, serve):
    viewer = Viewer(serve(easel, easel.write("a.cu", NUMBERED, COUNTS)))
    viewer.until(lambda: viewer.latest["state"]["rate"] == "display" and viewer.pictures)
    viewer.send("rate", value="max")
    viewer.until(lambda: viewer.latest["state"]["rate"] == "max" and viewer.latest["state"]["frames_per_second"] > 0)
    viewer.send("pause")
    viewer.until(lambda: not viewer.latest["state"]["playing"] and viewer.is_lossless())
    frame = viewer.latest["state"]["frame"]
    viewer.until(lambda: (abs(pixels(viewer)[..., :3] - frame % 8 / 7 * 255) <= 1).all())

    viewer.send("until", value=frame + 1002)
    until_paused_after(viewer, frame + 1002)
    viewer.send("step")
    until_paused_after(viewer, frame + 1003)
    viewer.send("until", value=5)
    viewer.until(lambda: f"{frame + 1003} frames have run already" in viewer.latest["notice"]["text"])
    viewer.send("rate", value=-1)
    viewer.until(lambda: 'must be "display", "max"' in viewer.latest["notice"]["text"])

    # The next frame is a quarter of an hour away, and a change must not wait for it.
    viewer.send("rate", value=0.001)
    viewer.send("play")
    viewer.until(lambda: viewer.latest["state"]["frame"] == frame + 1003)
    viewer.send("set", name="level", value=[0.2])
    viewer.until(lambda: (abs(pixels(viewer)[..., :3] - 51) <= 1).all())
    viewer.send("command")
    viewer.until(lambda: "--rate 0.001 --until 5" in viewer.latest["command"]["text"])
    assert viewer.latest["state"]["frame"] == frame + 1003


def test_a_fixed_rate_is_never_exceeded(cpu, serve):
    viewer = Viewer(serve(cpu, cpu.write("a.cu", NUMBERED, COUNTS), "--rate", "200", "--until", "1"))
    until_paused_after(viewer, 1)
    start = time.monotonic()
    viewer.send("until", value=101)
    until_paused_after(viewer, 101)
    assert time.monotonic() - start > 0.44


def test_a_save_changes_the_code_and_the_rate(easel, serve):
    viewer = Viewer(serve(easel, easel.write("a.cu", NUMBERED, 'rate = "max"' + COUNTS)))
    viewer.until(lambda: viewer.latest["state"]["rate"] == "max" and viewer.pictures)
    easel.write("a.cu", NUMBERED.replace("counts[at] % 8 / 7.0f", "0.2f"), "rate = 500" + COUNTS)
    viewer.until(lambda: viewer.latest["state"]["rate"] == 500 and (abs(pixels(viewer)[..., :3] - 51) <= 1).all())


@pytest.mark.parametrize(
    ("code", "message"), [("__trap();", 'the pass "count" was stopped'), ("for (;;) __threadfence();", "time limit")]
)
def test_a_fault_is_recovered_from(cpu, serve, code, message):
    failing = NUMBERED.replace("return frame;", f"if (frame == 700) {{ {code} }} return frame;")
    server = serve(cpu, cpu.write("a.cu", failing, COUNTS), "--rate", "max", "--timeout", "1")
    eventually(lambda: message in server.output(), "the fault")
    viewer = Viewer(server)
    viewer.until(lambda: message in viewer.latest["problems"]["fault"])
    cpu.write("a.cu", NUMBERED, COUNTS)
    viewer.until(lambda: viewer.latest["state"]["frame"] > 2000 and viewer.latest["state"]["rate"] == "max")


# `show` traps in any frame but those that are saved, so a render ends well only if it is left out of the others.
SKIPPED = """
__device__ int count(int at, const int* counts) { return counts[at] + 1; }
__device__ float show(int at, const int* counts, int frame) { if (frame % 3) __trap(); return counts[at]; }
__global__ void paint(float* out, const int* counts, int frame) { if (frame % 3) __trap(); *out += *counts; }
__global__ void add(float* out, const int* counts) { *out += *counts; }
__device__ float smear(int at, const float* screen, const int* counts) { return screen[at] + counts[at]; }
__device__ int feed(int at, const float* screen) { return screen[at] + 1; }
__device__ float copy(int at, const int* counts) { return counts[at]; }
__device__ int calls;
__device__ float tally(int at, const int* counts) { return ++calls; }
"""


@pytest.mark.parametrize(
    ("settings", "first", "second", "expected"),
    [
        ("", "count", "show", [1, 4, 7]),
        ("clear = true", "count", "paint", [1, 4, 7]),
        ("", "count", "add", [1, 10, 28]),
        ("", "count", "smear", [1, 10, 28]),
        ("", "feed", "copy", [1, 4, 7]),
        ("", "count", "tally", [1, 4, 7]),
    ],
)
def test_drawing_is_left_out_only_where_that_changes_no_value(cpu, settings, first, second, expected):
    passes = f'passes = [{{ kernel = "{first}", target = "counts" }}, {{ kernel = "{second}" }}]'
    plugin = cpu.write("a.cu", SKIPPED, f"size = [1, 1]\nbuffers.counts = {{}}\n{settings}\n{passes}")
    cpu.run("render", plugin, "--backend", "cpu", "--frames", 8, "--every", 3, "-o", "f%d.npy")
    assert [np.load(file).item() for file in sorted(cpu.folder.glob("f*.npy"))] == expected


def test_every_with_shards_resume_and_a_last_picture(cpu):
    plugin = cpu.write("a.cu", STIRRED, CELLS + STIR + SHOW)
    flags = ("render", plugin, "--backend", "cpu", "--frames", 11)
    cpu.run(*flags, "-o", "all%d.png")
    cpu.run(*flags, "--every", 3, "--shard", "1/2", "-o", "f%d.png")
    assert sorted(file.name for file in cpu.folder.glob("f*")) == ["f1.png", "f3.png"]
    cpu.run(*flags, "--every", 3, "--resume", "-o", "f%d.png", "-o", "last.png")
    assert "2 of 4 frames already saved" in cpu.stderr
    for name, frame in [("f0", 0), ("f1", 3), ("f2", 6), ("f3", 9), ("last", 10)]:
        assert (read_picture(cpu.folder / f"{name}.png") == read_picture(cpu.folder / f"all{frame}.png")).all()
    assert not (cpu.folder / "f4.png").exists()
    cpu.run(*flags, "--every", 2, "--resume", "-o", "f%d.png", status=1)
    assert "the settings differ" in cpu.stderr


def test_every_in_a_video(cpu):
    plugin = cpu.write("a.cu", "__device__ float pixel(int frame) { return frame / 10.0f; }", "size = [16, 16]")
    cpu.run("render", plugin, "--backend", "cpu", "--frames", 11, "--every", 5, "-o", "a.gif")
    with Image.open(cpu.folder / "a.gif") as video:
        greys = [frame.convert("L").getpixel((8, 8)) for frame in ImageSequence.Iterator(video)]
    assert greys == pytest.approx([0, 128, 255], abs=2)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("serve wave --rate fast", '--rate: the rate is "fast"; it must be "display", "max", or frames a second'),
        ("serve wave --rate 0", "from 0.001 to 1000000000"),
        ("serve wave --rate nan", "from 0.001"),
        ("serve wave --until 0", "whole number from 1"),
        ("render wave --every 2 -o a.png", "--every needs a sequence or a video"),
        ("render wave --every 1.5 -o a%d.png", "whole number from 1"),
    ],
)
def test_wrong_flags_are_refused(cpu, flags, message):
    cpu.run(*flags.split(), status=2)
    assert message in cpu.stderr


def test_without_a_display_the_frame_that_it_would_pause_at_is_saved(cpu):
    plugin = cpu.write("a.cu", "__device__ float pixel(int frame) { return frame / 255.0f; }")
    cpu.run(plugin, "--rate", "max", "--until", "100", "--size", "2x2", DISPLAY="", WAYLAND_DISPLAY="")
    assert (read_picture(cpu.folder / "a.png")[..., 0] == 99).all()


def test_a_wrong_setting_is_refused(cpu):
    assert "a.cu:2: the rate is true" in cpu.refuses(cpu.write("a.cu", NUMBERED, "rate = true" + COUNTS))


@pytest.mark.window
def test_the_window_runs_to_a_frame(easel, open_window):
    plugin = easel.write("a.cu", STIRRED, CELLS + STIR + SHOW)
    window = open_window(easel, plugin, "--until", "3")
    window.expect("Frame", "2, paused")
    window.choose("rate", "max rate")
    window.type_into("Run to", "4000")
    window.expect("Frame", "3999, paused")
    window.expect("Run to", "Run to 4000")
    expected = easel.render(plugin, "--frames 4000", "out.png")[16, 16, :3]
    height, width = window.picture().shape[:2]
    window.wait_for(lambda shown: (shown[height // 2 + 8, width // 2 + 8] == expected).all(), "the last frame")
    window.choose("rate", "fixed rate")
    window.expect("frames a second", "60")
    window.press("Play")
    eventually(lambda: re.fullmatch(r"4\d+, [\d.]+ a second", window.widget("Frame").value), "frames a second")
    eventually(lambda: re.fullmatch(r"[\d.]+ a second", window.widget("Pictures").value), "pictures a second")


def test_the_page_runs_to_a_frame(cpu, serve, open_page):
    page = open_page(serve(cpu, cpu.write("a.cu", STIRRED, CELLS + STIR + SHOW), "--until", "3", "--rate", "500"))
    page.expect("#frame", "2, paused")
    assert page.read("#fixed-rate input", "value") == "500/s"
    page.evaluate("Object.assign(document.querySelector('#rate'), {value: 'max'}).dispatchEvent(new Event('change'))")
    eventually(lambda: not page.text("#fixed-rate"), "the rate max")
    page.evaluate("document.querySelector('#until').select()")
    page.call("Input.insertText", text="4000")
    page.key("Enter", "Enter")
    page.expect("#frame", "3999, paused")
    page.click("#play")
    page.expect("#frame", "a second")
