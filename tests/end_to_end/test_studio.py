"""Each group of the panel's controls, driven with the pointer and judged by its effect."""

import os
import re
import shlex
import time
from pathlib import Path

import numpy as np
import pytest
from driver import read_picture
from drop import drop_file
from PIL import Image
from window import PANEL_WIDTH, eventually

pytestmark = pytest.mark.window

CONTROLS_SETTINGS = """
    [params]
    gain = { default = 1, min = 1e-6, max = 100, log = true }
    typed = { default = 5, group = "More" }
    on = { default = false, group = "More" }
    mode = { choices = ["it's a", "b"], default = "b" }
    spot = { default = [0, 0], min = 0, max = 200 }
    tint = { default = [0, 0, 0], color = true }
    fire = { trigger = true }
    [buffers.shots]
    format = "r32i"
    size = [1]
    [[passes]]
    kernel = "count"
    target = "shots"
    [[passes]]
    kernel = "show"
"""
CONTROLS_CODE = """
    __global__ void count(int* shots, bool fire) { shots[threadIdx.x] += fire; }
    __device__ unsigned char show(int2 at, float gain, int typed, bool on, int mode, int2 spot, float3 tint, const int* shots) {
        const float values[] = {gain, 1.f * typed, 1.f * on, 1.f * mode, 1.f * spot.x, 1.f * spot.y, 255 * tint.y, 1.f * *shots};
        return values[at.x % 8] + 0.5f;
    }"""


def row_is(window, values):
    window.wait_for(lambda picture: picture[0, :8, 0].tolist() == values, values)


def test_every_kind_of_control_presets_and_the_command_line(easel, open_window):
    window = open_window(easel, easel.write("my plugin.cu", CONTROLS_CODE, CONTROLS_SETTINGS))
    row_is(window, [1, 5, 0, 1, 0, 0, 0, 0])
    window.drag(window.widget("gain").centre, (PANEL_WIDTH - 2, 0))
    window.type_into("typed", "42")
    window.click(window.widget("on").at(0.5, 0.5))
    window.choose("mode", "it's a")
    window.drag(window.widget("spot pad").centre, (PANEL_WIDTH + 50, 0))
    window.type_into("tint", "#008000")
    window.press("fire")
    changed = [100, 42, 1, 0, 200, 200, 128]
    row_is(window, [*changed, 1])

    window.scroll_panel(to="bottom")
    window.press("Copy command")
    words = shlex.split(window.widget("announcement").value.removeprefix("Copied: "))
    easel.run("render", *words[1:], "--size", "8x1", "-o", "copied.npy")
    assert np.load(easel.folder / "copied.npy").tolist() == [[*changed, 0]]

    window.press("Save preset")
    window.act("type", "mine")
    window.enter()
    window.press("Defaults")
    row_is(window, [1, 5, 0, 1, 0, 0, 0, 1])
    window.press("Load preset")
    window.press("preset mine")
    row_is(window, [*changed, 1])
    assert (Path(os.environ["XDG_CONFIG_HOME"]) / "easel/presets/my plugin/mine.toml").exists()

    window.press("group More")
    eventually(lambda: "typed" not in window.widgets(), "the group folded")
    window.close()


def cpu_seconds(window):
    [child] = Path(f"/proc/{window.process.pid}/task/{window.process.pid}/children").read_text().split()
    fields = Path(f"/proc/{child}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def test_speed_scrub_and_resting_while_paused(easel, open_window):
    code = '#include <stdio.h>\n__device__ unsigned char pixel(int at, float time) { if (at == 0) printf("at %g\\n", time); return time; }'
    window = open_window(easel, easel.write("a.cu", code))
    window.type_into("time speed", "0")
    window.expect("time speed", "0")
    time.sleep(0.5)
    stood_at = window.widget("time").value
    time.sleep(0.5)
    assert window.widget("time").value == stood_at and "Pause" in window.widgets()

    window.type_into("time", "77.5")
    window.wait_for(lambda picture: picture[5, 5, 0] == 77, "the typed time")
    window.press("Log")
    window.expect("last line", "at 77.5")
    time.sleep(1.5)
    printed, used = window.log.read_text(), cpu_seconds(window)
    time.sleep(2)
    # No kernel runs, and nothing is drawn: that would take most of a core.
    assert window.log.read_text() == printed and cpu_seconds(window) - used < 0.2

    easel.write("a.cu", "__device__ float pixel() { return oops; }")
    eventually(lambda: "a.cu:1" in window.log.read_text(), "the compiler's message")
    eventually(lambda: window.widget("last line").value != "at 77.5", "the message in the log")
    window.close()


def test_resolution_panel_screenshot_keys_and_what_is_remembered(cpu, open_window):
    plugin = cpu.write(
        "a.cu", "__device__ uchar3 pixel(int2 size) { return make_uchar3(size.x / 10, size.y / 10, 9); }"
    )
    window = open_window(cpu, plugin)

    def size_is(width, height):
        eventually(lambda: window.pixels()[360, 800].tolist() == [width // 10, height // 10, 9], (width, height))

    window.press("Window")
    window.choose("Resolution", "Scaled")
    size_is(480, 360)
    window.scroll_panel("bottom")
    window.press("Hide panel")
    size_is(640, 360)
    assert window.pixels()[400, 5].tolist() == [64, 36, 9]
    window.move(600, 300)
    window.press("Show panel")
    window.press("Full screen")
    eventually(lambda: window.pixels().shape == (900, 1600, 3), "the full screen")
    window.press("Full screen")
    eventually(lambda: window.pixels().shape == (720, 1280, 3), "the window again")
    window.choose("Resolution", "Fixed")
    size_is(1920, 1080)
    window.scroll_panel(to="bottom")
    window.press("Screenshot")
    eventually((cpu.folder / "a.png").exists, "the screenshot")
    assert (read_picture(cpu.folder / "a.png") == np.full((1080, 1920, 4), [192, 108, 9, 255])).all()
    window.press("Keys")
    assert window.widget("key F11")
    window.press("Close")
    eventually(lambda: "key F11" not in window.widgets(), "the list closed")
    window.press("Wait for the screen's refresh (vsync)")
    window.press("Profile")
    window.close()

    assert "vsync = false" in (Path(os.environ["XDG_STATE_HOME"]) / "easel/window.toml").read_text()
    assert {file.name for file in cpu.folder.iterdir()} == {"a.cu", "a.png", "window.log", "widgets.tsv"}
    window = open_window(cpu, plugin)
    size_is(1920, 1080)
    assert window.widget("pass pixel")


def test_damaged_preferences_are_only_a_warning(cpu, open_window):
    state = Path(os.environ["XDG_STATE_HOME"]) / "easel/window.toml"
    state.parent.mkdir()
    state.write_text("window = [0")
    window = open_window(cpu, "wave")
    assert "window.toml:1" in window.log.read_text() and window.pixels().shape == (720, 1280, 3)


INSPECTED_SETTINGS = """
    size = [96, 72]
    buffers.cube = { size = [96, 72, 3] }
    passes = [{ kernel = "fill", target = "cube", once = true }, { kernel = "show" }]
"""
INSPECTED_CODE = """
    __device__ int fill(int3 at) { return at.x + 1000 * at.z; }
    __device__ float3 show(int2 at) { return {at.x * 0.5f, at.y == 3 ? (at.x < 5 ? NAN : INFINITY) : -0.125f, 0.25f}; }"""


def test_the_inspector_and_the_profiler(easel, open_window):
    window = open_window(easel, easel.write("a.cu", INSPECTED_CODE, INSPECTED_SETTINGS))
    window.act("windowsize", window.id, 1280, 720)

    def shows(x, y, color):
        window.wait_for(lambda picture: picture[10 * y + 5, 10 * x + 5].tolist() == color, color)

    def shows_the_screen_as_chosen():
        window.wait_for(lambda picture: np.abs(picture[5, 955] - [253, 231, 37]).max() <= 2, "the end of viridis")

    window.press("Inspect")
    window.move(PANEL_WIDTH + 205, 45)
    window.expect("At", "20, 4")
    window.expect("Value", "10, -0.125, 0.25")
    window.expect("Min, max", "-0.125, 47.5")
    window.expect("NaN, Inf", "5, 91")
    shows(2, 3, [255, 0, 255])
    shows(9, 3, [0, 255, 255])
    # The magnifier has the row of infinities just above its centre.
    x, y = window.widget("magnifier").at(0.5, 2.5 / 7)
    assert window.pixels()[y, x].tolist() == [0, 255, 255]

    window.choose("Channel", "x (red)")
    window.expect("NaN, Inf", "0, 0")
    window.press("Fit")
    shows(19, 3, [51, 51, 51])
    window.choose("Colours", "viridis")
    shows_the_screen_as_chosen()

    window.choose("Show", "cube")
    window.drag(window.widget("Slice").centre, (PANEL_WIDTH - 2, 0))
    window.expect("Min, max", "2000, 2095")
    shows(38, 3, [102, 102, 102])

    window.press("Profile")
    shows_the_screen_as_chosen()
    window.expect("pass fill", "runs once")
    eventually(lambda: float(window.widget("pass show").value.split()[0]) > 0, "the pass's time")
    assert re.fullmatch(r"[0.]*[125]0* ms", window.widget("graph show").value)
    window.expect("Launch", "3x9 blocks of 32x8")
    assert ("Uses" in window.widgets()) == (easel.backend == "cuda")
    window.press("Tune launches")
    assert window.widget("tuning 1").value.startswith('"show" ')
    shows_the_screen_as_chosen()
    window.close()


def test_a_pass_that_a_pause_skips_keeps_its_time(easel, open_window):
    settings = """
        buffers.count = { format = "r32f" }
        passes = [{ kernel = "grow", target = "count", args = { old = "count.previous" } }, { kernel = "show" }]"""
    code = """
        __device__ float grow(int at, const float* old) { return old[at] + 1; }
        __device__ float show(int at, const float* count, float gain) { return gain * count[at]; }"""
    window = open_window(easel, easel.write("a.cu", code, settings))
    window.press("Pause")
    window.press("Profile")
    window.expect("pass grow", "paused; Step times it")
    window.press("Step")
    timed = eventually(lambda: (value := window.widget("pass grow").value).endswith(" ms") and value, "its time")
    window.press("Controls")
    window.press("Profile")
    assert window.widget("pass grow").value == timed != "0.000 ms"


def test_a_long_row_is_folded_for_inspection(cpu, open_window):
    settings = INSPECTED_SETTINGS.replace("[96, 72, 3]", "[40000]")
    window = open_window(cpu, cpu.write("a.cu", INSPECTED_CODE, settings))
    window.act("windowsize", window.id, PANEL_WIDTH + 800, 800)
    window.press("Inspect")
    window.choose("Show", "cube")
    window.expect("Min, max", "0, 39999")
    window.move(PANEL_WIDTH + 4 * 7 + 2, 4 * 100 + 2)
    window.expect("At", "20007")
    window.expect("Value", "20007")
    window.wait_for(lambda picture: picture[4 * 40 + 2, 2].tolist() == [51, 51, 51], "a fifth of the range")


def test_the_gallery_and_dropped_files(easel, open_window, display):
    window = open_window(easel, "wave", "--set", "bands=9")
    window.press("Gallery")
    left, top = window.widget("open gradient").at(0.1, 0.1)
    assert window.pixels()[top : top + 50, left : left + 100].std(axis=(0, 1)).max() > 10
    window.press("open gradient")
    window.expect("title", "Gradient")

    def drop(name):
        drop_file(display, int(window.id), easel.folder / name)

    def shows(color):
        window.wait_for(lambda picture: np.abs(picture[360, 300] - color).max() <= 1, color)

    drop(easel.write("mine.cl", "float4 pixel(float level) { return (float4)(level, 0, 1, 1); }", "params.level = 1"))
    shows([255, 0, 255])
    drop(easel.write("p.toml", "easel_preset = 1\nparams.level = 0.2"))
    shows([51, 0, 255])
    Image.new("RGB", (64, 48), (10, 200, 30)).save(easel.folder / "a photo.png")
    drop("a photo.png")
    shows([10, 200, 30])
    Image.new("RGB", (32, 48), (90, 20, 30)).save(easel.folder / "b.png")
    drop("b.png")
    shows([90, 20, 30])
    window.press("Controls")
    drop(easel.write("broken.cu", "__device__ float pixel() { return oops; }"))
    eventually(window.shows_error, "the error")
    easel.write("broken.cu", "__device__ float pixel() { return 1; }")
    shows([255, 255, 255])
    window.close()


def test_undo_and_home_move_the_view_back(cpu, open_window):
    plugin = cpu.write(
        "a.cu", "__device__ unsigned char pixel(double4 view) { return view.x + 0.5; }", "view = [100, 0, 1060, 1]"
    )
    window = open_window(cpu, plugin)

    def left_is(value):
        window.wait_for(lambda picture: picture[5, 5, 0] == value, value)

    left_is(100)
    window.drag((800, 300), (770, 300))
    window.drag((800, 300), (780, 300))
    left_is(150)
    window.press("Home view")
    left_is(100)
    window.press("Undo move")
    left_is(150)
    window.press("Undo move")
    left_is(130)
