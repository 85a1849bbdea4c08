"""easel::Viewer in a user's program, tests/programs/viewer.cpp, in a window and in a browser."""

import io
import os
import subprocess

import numpy as np
import pytest
from driver import BIN, read_picture
from serve_client import Server, Viewer
from window import PANEL_WIDTH, Window, eventually

PROGRAM = BIN / "easel-test-viewer"
RAMP = np.arange(256).reshape(16, 16)
LEVEL = "size = [8, 8]\nparams.level = { default = 0.2, min = 0, max = 1 }"
FLAT = "__device__ float pixel(float level) { return level; }"


@pytest.fixture
def open_program(display):
    windows = []

    def start(easel, *arguments):
        windows.append(Window(easel, display, [], [PROGRAM, easel.backend, *arguments]))
        windows[-1].widget("label 0")
        return windows[-1]

    yield start
    for window in windows:
        window.kill()


@pytest.fixture
def serve_program(monkeypatch):
    servers = []

    def start(easel, *arguments):
        monkeypatch.delenv("DISPLAY", raising=False)
        servers.append(Server(PROGRAM, arguments, easel.folder, easel.backend))
        return servers[-1]

    yield start
    for server in servers:
        server.process.kill()
        server.process.wait()


def hear(front_end, line):
    eventually(lambda: line in front_end.log.read_text().splitlines(), f"the program print {line!r}")


def run(easel, display, task, status=0):
    environment = {**os.environ, "DISPLAY": display}
    result = subprocess.run(
        [PROGRAM, easel.backend, task], env=environment, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == status, result.stderr
    return result


def decoded(viewer):
    return read_picture(io.BytesIO(viewer.picture))


def turn_of(viewer):
    return int(dict(viewer.latest["state"]["texts"])["turn"])


@pytest.mark.window
def test_a_loop_gets_its_controls_pointer_keys_and_pause_from_the_window(easel, open_program):
    window = open_program(easel, "loop")
    # Two cells of 400x400, side by side, with 4 pixels between them.
    window.act("windowsize", window.id, PANEL_WIDTH + 804, 400)
    window.expect("label 1", "cube, slice 2 of 0 to 3")
    window.wait_for(lambda p: np.array_equal(p[37::25, 12:400:25, 0], RAMP[1:]), "the ramp")
    window.wait_for(lambda p: np.array_equal(p[75::50, 429::50, 0], 128 + np.arange(64).reshape(8, 8)[1:]), "the cube")

    window.move(PANEL_WIDTH + 404 + 175, 275)
    window.expect("value", "3, 5, 2:  171")
    window.act("windowfocus", window.id)
    window.xdotool("keydown", "b", "mousedown", 1)
    hear(window, "pointer cube 3 5 buttons 1 keys 2")
    # A drag stops at the picture's edge.
    window.move(PANEL_WIDTH + 100, 275)
    hear(window, "pointer cube 0 5 buttons 1 keys 2")
    window.xdotool("keyup", "b", "mouseup", 1)
    hear(window, "pointer ramp 4 11 buttons 0 keys 0")
    for bit, letter in enumerate("cdefg", 2):
        window.xdotool("key", "--delay", 0, letter)
        hear(window, f"pointer ramp 4 11 buttons 0 keys {1 << bit}")

    window.act("windowsize", window.id, PANEL_WIDTH + 804, 720)
    window.drag(window.widget("gain").centre, (PANEL_WIDTH - 2, 0))
    hear(window, "gain 4")
    window.press("halve")
    window.expect("gain", "2")
    window.click((100, window.widget("turn").bottom + 35))
    hear(window, "own widget")

    window.press("Pause")
    turn = int(window.widget("turn").value)
    window.press("Step")
    window.expect("turn", str(turn + 1))
    window.close()
    hear(window, "left")


@pytest.mark.window
def test_a_program_that_waits_for_input_has_zoom_the_inspector_and_screenshots(easel, open_program):
    window = open_program(easel, "asleep")
    # The colour bar has 96 pixels of its own.
    window.act("windowsize", window.id, PANEL_WIDTH + 640 + 96, 640)
    window.wait_for(lambda p: np.array_equal(p[60::40, 20:640:40, 0], RAMP[1:]), "the ramp")
    window.act("windowfocus", window.id, "keydown", "shift")
    window.drag((PANEL_WIDTH + 160, 320), (PANEL_WIDTH + 320, 480))
    window.act("keyup", "shift")
    window.wait_for(lambda p: np.array_equal(p[80::160, 80:640:160, 0], RAMP[8:12, 4:8]), "the box's part")
    window.drag((PANEL_WIDTH + 400, 300), (PANEL_WIDTH + 240, 300))
    window.wait_for(lambda p: np.array_equal(p[80::160, 80:640:160, 0], RAMP[8:12, 5:9]), "the part beside it")

    window.press("Inspect")
    window.expect("Min, max", "0, 255")
    window.move(PANEL_WIDTH + 80, 560)
    window.expect("Value", str(RAMP[11, 5]))
    window.act("key", "F12")
    eventually((easel.folder / "Asleep.png").exists, "a screenshot")
    assert np.array_equal(read_picture(easel.folder / "Asleep.png")[..., 0], RAMP)
    window.choose("Colours", "viridis")
    window.press("Controls")
    window.press("Home view")
    window.wait_for(lambda p: np.abs(p[620, 620] - [253, 231, 37]).max() <= 2, "the end of viridis")

    window.process.stdin.close()
    hear(window, "open true")
    assert window.process.wait(60) == 0


@pytest.mark.window
def test_a_tile_is_recorded_at_its_own_size(cpu, open_program):
    window = open_program(cpu, "loop")
    window.press("Record")
    window.press("Stop")
    eventually((cpu.folder / "Loop.mp4").exists, "a video")
    cpu.write("a.cu", "__device__ float4 pixel(int at, const float4* film) { return film[at]; }")
    first = cpu.render("a.cu", "--size 16x16 --input film=Loop.mp4")
    assert np.abs(255 * first[..., 1] - RAMP).max() < 8


@pytest.mark.window
def test_points_are_orbited(easel, open_program):
    window = open_program(easel, "points")
    window.wait_for(lambda p: p[360, 300].tolist() == [255, 0, 0] and p[360, 660].tolist() == [0, 255, 0], "both")
    # A drag across the whole picture is 270 degrees.
    window.drag((PANEL_WIDTH + 800, 100), (PANEL_WIDTH + 160, 100))
    window.wait_for(lambda p: p[360, 300].tolist() == [0, 255, 0], "them from behind")
    window.close()
    assert window.log.read_text().replace("-", "") == "yaw 180\n"


@pytest.mark.window
def test_a_hundred_windows_leak_nothing(easel, display):
    before, after = (list(map(int, line.split())) for line in run(easel, display, "reopen").stdout.splitlines())
    assert after[0] - before[0] < 2e6
    # A thread that has been told to stop may take a moment to go.
    assert after[1] == before[1] and after[2] < before[2] + 10


@pytest.mark.window
def test_the_programs_own_glfw_window_and_its_exit_are_left_alone(easel, display):
    result = run(easel, display, "own-window")
    assert result.stdout == "level 255\nown context true\n"
    assert "uses GLFW or Dear ImGui itself. A browser takes its place" in result.stderr
    assert run(easel, display, "exit", status=7).stderr == ""


@pytest.mark.gpu
@pytest.mark.window
def test_the_window_outlives_a_reset_of_the_device(cuda, open_program):
    window = open_program(cuda, "reset")
    window.move(PANEL_WIDTH + 400, 300)
    window.widget("value")
    window.move(100, 500)
    window.process.stdin.close()
    hear(window, "refused")
    window.move(PANEL_WIDTH + 500, 300)
    assert "has been reset" in window.widget("announcement").value
    window.close()


def test_a_display_that_does_not_answer_gives_way_to_a_browser(cpu):
    result = run(cpu, ":4242", "exit", status=7)
    assert "cannot open a window" in result.stderr and "http://127.0.0.1:" in result.stderr
    assert result.stdout == ""


def test_with_no_display_the_same_loop_is_served(easel, serve_program):
    server = serve_program(easel, "loop")
    viewer = Viewer(server, (324, 160))
    viewer.until(lambda: len(viewer.latest["state"]["labels"]) == 2)
    viewer.send("pause")
    viewer.until(lambda: not viewer.latest["state"]["playing"] and viewer.is_lossless())
    assert np.array_equal(decoded(viewer)[5::10, 5:160:10, 0], RAMP)

    # A click that is over before the program looks is still seen, once.
    turn = turn_of(viewer)
    viewer.send("set", name="gain", value=[9])
    for buttons in (2, 0):
        viewer.send("pointer", x=25 / 324, y=35 / 160, buttons=buttons)
    viewer.until(lambda: viewer.latest["value"]["numbers"] == ["50"])
    viewer.send("step")
    viewer.until(lambda: turn_of(viewer) == turn + 1)
    hear(server, "gain 4")
    hear(server, "pointer ramp 2 3 buttons 2 keys 0")

    viewer.send("watch", inspector=True)
    viewer.send("select", index=1)
    viewer.until(lambda: viewer.latest["inspector"]["holds"] == "8x8x4 r32f")
    viewer.send("look", slice=3, low=192, high=447)
    viewer.until(lambda: viewer.latest["inspector"]["min"] == "192")
    viewer.until(lambda: np.array_equal(decoded(viewer)[10::20, 174::20, 0], np.arange(64).reshape(8, 8)))
    viewer.send("close")
    hear(server, "left")
    assert server.process.wait(60) == 0


def test_no_picture_is_torn(easel, serve_program):
    viewer = Viewer(serve_program(easel, "flicker"))
    seen = []

    def has_enough():
        if viewer.pictures > len(seen):
            seen.append(set(np.unique(decoded(viewer)[..., 0] > 127)))
        return len(seen) >= 40 and {True} in seen and {False} in seen

    viewer.until(has_enough)
    assert {True, False} not in seen


def test_a_plugin_that_is_handed_over_plays_and_reloads(easel, serve_program):
    server = serve_program(easel, "play", easel.write("a.cu", FLAT, LEVEL))
    viewer = Viewer(server)
    viewer.until(lambda: viewer.latest["state"]["frame"] > 5)
    viewer.send("set", name="level", value=[0.8])
    viewer.until(lambda: abs(decoded(viewer)[4, 4, 0] - 204) <= 1)
    easel.write("a.cu", FLAT.replace("return", "return 1 -"), LEVEL)
    viewer.until(lambda: abs(decoded(viewer)[4, 4, 0] - 51) <= 1)
    viewer.send("close")
    assert server.process.wait(60) == 0
    assert server.output().endswith("level 0.8\n")


def test_a_stepped_plugin_waits_beside_an_array_until_it_is_played(easel, serve_program):
    server = serve_program(easel, "step", easel.write("a.cu", FLAT, LEVEL))
    viewer = Viewer(server, (324, 160))
    viewer.until(lambda: [label["text"] for label in viewer.latest["state"]["labels"]] == ["ramp", "a"])
    viewer.until(lambda: viewer.is_lossless() and decoded(viewer)[155, [155, 240], 0].tolist() == [255, 51])
    viewer.send("step")
    viewer.until(lambda: viewer.latest["state"]["frame"] == 3)
    viewer.send("close")
    hear(server, "frames 4 level 0.2")


def test_the_page_inspects_labels_saves_and_closes(cpu, serve_program, open_page):
    server = serve_program(cpu, "loop")
    page = open_page(server)
    page.browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(cpu.folder))
    page.expect("#labels", "cube, slice 2 of 0 to 3")
    assert page.read("[data-param=mode] select", "options[1].text") == "<b>fast</b>"
    page.click("[data-param=on] input")
    hear(server, "on true")

    eventually(lambda: page.read("#picture", "width"), "the first picture")
    page.click("#record")
    page.expect("#record", "Stop")
    page.click("#tab-inspector")
    page.expect("#statistics", "0, 255")
    page.type_into("#inspect-range input", "128")
    # The ramp is the upper of two cells of 400x298, so its row 6 is now black.
    page.wait_for(lambda p: p[120, 200].max() < 5 and p[290, 340].min() > 240, "the new range")
    page.click("#tab-controls")
    page.click("#record")
    page.click("#screenshot")
    eventually(lambda: (cpu.folder / "Loop.png").exists() and list(cpu.folder.glob("Loop.[wm]*[m4]")), "both downloads")
    assert read_picture(cpu.folder / "Loop.png").shape[:2] == (600, 400)
    page.click("[data-param=hide] input")
    eventually(lambda: page.read("#picture", "style.opacity") == "0", "the removed pictures go")
    page.click("#close")
    page.expect("#link", "The viewer has been closed")
    hear(server, "left")
