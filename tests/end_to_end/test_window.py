import time

import numpy as np
import pytest
from driver import channels, read_picture
from window import PANEL_WIDTH, eventually

pytestmark = pytest.mark.window

COUNTER = "__device__ float3 pixel(int frame) { return {frame % 256 / 255.0f, frame / 256 / 255.0f, 1.0f}; }"


def is_wave(picture, bands, phase=0.0):
    height, width, _ = picture.shape
    expected = 255 * np.abs(np.sin(np.arange(height) * np.pi * bands / width + phase))
    return np.abs(picture - expected[:, None, None]).max() <= 0.6


def frame_shown(window):
    red, green, _ = window.picture()[0, 0]
    return red + 256 * green


def test_dragging_a_slider_changes_the_pixels(easel, open_window):
    window = open_window(easel, "wave", "--set", "speed=0")
    window.wait_for(lambda picture: is_wave(picture, bands=4), "the default wave")
    x, y = window.sliders()[0]
    window.drag((x, y), (PANEL_WIDTH - 2, y))
    window.wait_for(lambda picture: is_wave(picture, bands=32), "the slider's largest value")
    window.click((x, y), button=3)
    window.wait_for(lambda picture: is_wave(picture, bands=4), "the default again")
    window.close()


def test_pause_step_and_reset(easel, open_window):
    window = open_window(easel, easel.write("counter.cu", COUNTER))
    window.wait_for(lambda picture: picture[0, 0, 2] == 255 and picture[0, 0, 0] > 3, "frames going by")
    play, step, reset = window.buttons()
    window.click(play)
    time.sleep(1)
    paused_at = frame_shown(window)
    time.sleep(0.5)
    assert frame_shown(window) == paused_at
    window.click(step)
    eventually(lambda: frame_shown(window) == paused_at + 1, "one more frame")
    window.click(reset)
    eventually(lambda: frame_shown(window) == 0, "frame 0")
    window.click(play)
    eventually(lambda: frame_shown(window) > 3, "frames going by again")
    window.close()


def test_the_picture_follows_resizes_and_survives_being_hidden(easel, open_window):
    window = open_window(easel, "wave", "--set", "speed=0")
    identity = window.id
    for width, height in [(1, 1), (200, 900), (1500, 40), (321, 300)]:
        window.act("windowsize", identity, width, height)
    window.xdotool("windowunmap", "--sync", identity, "windowsize", identity, 901, 533)
    time.sleep(0.6)
    window.act("windowmap", identity)
    window.wait_for(lambda picture: picture.shape == (533, 581, 3) and is_wave(picture, 4), "the wave at the new size")
    window.close()


def screenshot(easel, display, *arguments):
    flags = ["--backend", easel.backend, "--screenshot", "shot.png"]
    easel.run(*arguments, *flags, DISPLAY=display, EASEL_GL_DEBUG="1")
    return read_picture(easel.folder / "shot.png")[:, PANEL_WIDTH:, :3]


def test_the_gradient_has_row_zero_at_the_bottom(easel, display):
    y, x = np.mgrid[:512, :512]
    assert np.array_equal(screenshot(easel, display, "gradient", "--frames", 2), channels(x // 2, (511 - y) // 2, 0))


def test_frames_are_a_fixed_step_apart(easel, display):
    assert is_wave(screenshot(easel, display, "wave", "--frames", 5, "--fps", 8, "--time", 1), 4, phase=1.5)


@pytest.mark.gpu
def test_every_path_shows_the_same_pixels(cuda, display):
    pictures = []
    for path in ("surface", "pbo", "copy"):
        pictures.append(screenshot(cuda, display, "wave", "--frames", 31, "--present", path))
        assert f"presenting by {path}" in cuda.stderr
    assert is_wave(pictures[0], 4, phase=0.5)
    assert np.array_equal(pictures[0], pictures[1]) and np.array_equal(pictures[0], pictures[2])


def test_an_explicit_path_never_falls_back(cpu, display):
    cpu.run("wave", "--backend", "cpu", "--present", "surface", "--frames", 1, status=1, DISPLAY=display)
    assert "--present copy works everywhere" in cpu.stderr


def test_a_launch_that_cannot_run_ends_the_program(cpu, display):
    cpu.run("gradient", "--backend", "cpu", "--block", "64x64", status=1, DISPLAY=display)
    assert "1024 threads per block" in cpu.stderr
