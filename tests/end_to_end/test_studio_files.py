"""Opening, leaving and going back to plugins, the file chooser, and errors over the picture."""

import os
import re
import resource
from pathlib import Path

import numpy as np
import pytest
from driver import read_picture
from window import PANEL_WIDTH, eventually

pytestmark = pytest.mark.window

COUNTER_SETTINGS = """
    title = "100%s ## mine"
    size = [512, 512]
    params.level = { default = 0.5, min = 0, max = 1 }
    buffers.count = { format = "r32f" }
    passes = [{ kernel = "grow", target = "count", args = { old = "count.previous" } }, { kernel = "show" }]"""
COUNTER_CODE = """
    __device__ float grow(int at, const float* old) { return old[at] + 1; }
    __device__ float show(float level) { return level; }"""
BROKEN = """__device__ float blend(float a, float b) { return a + b; }
    __device__ float pixel(float2 uv) { return blend(uv) + oops; }"""
# As the first release writes it.
RELEASED_PREFERENCES = """version = 1
window = [1200, 760]
panel = true
vsync = false
tab = "inspect"
resolution = "scaled"
scale = 0.25
fixed = [800, 600]
record_real_time = true
"""


def state_file(name):
    return Path(os.environ["XDG_STATE_HOME"], "easel", name)


def test_back_returns_to_the_buffers_the_controls_and_the_inspectors_choices(cpu, open_window):
    state_file("window.toml").parent.mkdir()
    state_file("window.toml").write_text(RELEASED_PREFERENCES)
    window = open_window(cpu, cpu.write("a.cu", COUNTER_CODE, COUNTER_SETTINGS), "--until", "7")
    window.act("windowsize", window.id, 1280, 860)
    window.expect("Frame", "6, paused")
    window.choose("Show", "count")
    window.type_into("Range", "2.0001234")
    chosen = window.widget("Range").value
    assert chosen.startswith("2, ")
    window.press("Log")
    window.press("Inspect")
    window.expect("Range", chosen)
    window.press("Keep")
    window.press("Controls")
    window.expect("inspected", "Inspecting count")
    # 7 is five twelfths of the way from 2 to 14.
    window.wait_for(lambda picture: picture[430, 480, 0] == 106, "the buffer in that range")
    window.type_into("level", "0.123456789")

    window.press("Gallery")
    window.press("open gradient")
    window.expect("title", "Gradient")
    window.expect("Back", "100%s ## mine")
    window.press("Recent")
    # The screen, and the buffer twice, at four bytes a pixel.
    window.expect("kept 100%s ", "frame 6, 3 MiB")
    window.press("recent a.cu")
    window.expect("Frame", "6, paused")
    window.expect("Back", "Gradient")
    window.press("Back")
    window.expect("title", "Gradient")
    window.press("Back")
    window.press("Inspect")
    window.expect("Range", chosen)
    window.expect("Min, max", "7, 7")
    window.press("Step")
    window.expect("Min, max", "8, 8")
    window.press("Controls")
    window.expect("level", "0.123456789")

    window.drag((PANEL_WIDTH - 3, 400), (497, 400))
    window.expect("panel edge", "500")
    assert window.widget("level").right > 450
    window.close()
    kept = RELEASED_PREFERENCES.replace("1200, 760", "1280, 860").replace("inspect", "controls")
    assert state_file("window.toml").read_text() == kept + "panel_width = 500\nall_digits = false\n"


def test_the_chooser_recent_files_and_errors_over_the_picture(cpu, open_window):
    state_file("recent.toml").parent.mkdir()
    state_file("recent.toml").write_text(f'version = 1\nlater = 2\nfiles = ["{cpu.folder}/gone.cu"]')
    state_file("window.toml").write_text("window = [900, 700]\npanel_width = 400")
    cpu.write("sub/50%s.cu", BROKEN)
    cpu.write("sub/notes.md", "")
    np.save(cpu.folder / "field.npy", np.eye(4))
    window = open_window(cpu, "gradient")
    assert window.widget("panel edge").right == 400

    window.press("Open")
    window.submit("nothing.cu")
    assert "nothing.cu: there is no such file" in window.widget("objection").value
    window.press("entry sub/")
    window.press("entry sub/")
    window.press("entry 50%s.cu")
    assert "entry notes.md" not in window.widgets()
    window.press("choose")
    first = window.widget("diagnostic 0")
    assert first.value.startswith("sub/50%s.cu:2:") and first.left > 400
    assert "'oops'" in window.widget("diagnostic 1").value
    window.press("Copy")
    window.press("Open")
    window.with_control("v")
    assert window.widget("file name").value.startswith(first.value)
    window.submit("../field.npy")
    window.expect("title", "Heat map")
    assert not window.shows_error()

    window.press("Recent")
    window.expect("recent gone.cu", "not found")
    window.close()
    files = re.findall('"(.*)"', state_file("recent.toml").read_text())
    assert files == [str(cpu.folder / name) for name in ("field.npy", "sub/50%s.cu", "gone.cu")]


def test_too_little_memory_asks_before_it_closes_anything_and_so_does_saving(cpu, open_window):
    settings = 'size = [16, 16]\npartial = true\nbuffers.ballast = { format = "r32f", size = [8192, 8192] }'
    code = "__device__ unsigned char pixel(const float* ballast) { return *ballast + %d; }"
    cpu.write("b.cu", code % 20, settings)
    cpu.run("info", "b.cu")
    window = open_window(cpu, cpu.write("a.cu", code % 10, settings), "--until", "1")
    window.act("windowsize", window.id, 900, 860)
    window.wait_for(lambda picture: picture[430, 300, 0] == 10, "the first plugin")
    [child] = Path(f"/proc/{window.process.pid}/task/{window.process.pid}/children").read_text().split()
    [used_kib] = [
        line.split()[1] for line in Path(f"/proc/{child}/status").read_text().splitlines() if "VmData" in line
    ]
    resource.prlimit(int(child), resource.RLIMIT_DATA, (int(used_kib) * 1024 + (200 << 20),) * 2)

    window.press("Open")
    window.submit("b.cu")
    assert "out of device memory" in window.widget("diagnostic 0").value
    window.expect("Back", "a")
    window.press("Close them all and try again")
    window.wait_for(lambda picture: picture[430, 300, 0] == 20, "the second plugin")
    assert "Back" not in window.widgets()

    cpu.write("b.png", "precious")
    window.press("Window")
    window.press("Save the picture as…")
    window.enter()
    window.expect("question", str(cpu.folder / "b.png"))
    assert (cpu.folder / "b.png").read_text() == "precious"
    window.press("Replace")
    eventually(lambda: "chooser" not in window.widgets(), "the chooser closed")
    assert (read_picture(cpu.folder / "b.png")[..., :3] == 20).all()
