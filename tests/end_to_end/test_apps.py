"""The short programs that use the library."""

import os
import subprocess
import time

import numpy as np
import pytest
from driver import BIN, channels, read_picture
from window import Window, eventually

pytestmark = pytest.mark.window


def program(name):
    if not (path := BIN / f"easel-{name}").exists():
        pytest.skip(f"{path.name} is left out of a build without CUDA")
    return path


def run(name, *arguments, status=0, **environment):
    command = [program(name), *map(str, arguments)]
    result = subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True, timeout=60)
    assert result.returncode == status, result.stderr
    return result.stdout + result.stderr


class AppWindow(Window):
    def __init__(self, name, display, folder):
        self.environment = {**os.environ, "DISPLAY": display}
        self.log = folder / "window.log"
        self.xdotool("mousemove", 1599, 899)
        with self.log.open("w") as log:
            self.process = subprocess.Popen([program(name)], env=self.environment, stdout=log, stderr=log)

    def act(self, *arguments):
        """These programs draw without rest, and publish no count of their frames to wait for."""
        self.xdotool(*arguments)
        time.sleep(0.3)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


@pytest.mark.parametrize("name", ["hello", "matrix", "postprocess", "simulation"])
def test_without_a_gpu_a_program_says_so(name):
    message = run(name, status=1, CUDA_VISIBLE_DEVICES="-1")
    assert message.startswith(f"easel-{name}: CUDA cannot be used: ")
    assert "driver" in message or "nvidia-smi" in message


@pytest.mark.parametrize("flags", ["--frames 0", "--frames", "--save out", "--fast"])
def test_postprocess_refuses_wrong_usage(flags):
    assert run("postprocess", *flags.split(), status=2).startswith("usage:")


@pytest.mark.gpu
def test_hello_draws_its_rings(display, tmp_path):
    run("hello", tmp_path / "last.png", DISPLAY=display, EASEL_FRAMES="16")
    y, x = np.mgrid[:720, :1280]
    wave = 0.5 + 0.5 * np.cos(2 * np.pi * (4 * np.hypot(x - 640, y - 360) / 640 - 15 / 60))
    expected = channels(255 * wave, 160 * wave, 255 - 160 * wave, 255)
    assert np.abs(read_picture(tmp_path / "last.png") - expected).max() < 1.01


@pytest.mark.gpu
def test_hellos_slider_changes_the_rings_in_the_window(display, tmp_path):
    def rings():
        return np.count_nonzero(np.diff(window.pixels()[360, 640:, 0] > 127)) / 2

    with AppWindow("hello", display, tmp_path) as window:
        eventually(lambda: abs(rings() - 4) < 1, "four rings")
        window.drag((100, 64), (600, 64))
        eventually(lambda: abs(rings() - 32) < 1, "the slider's largest value")
        window.close()


@pytest.mark.gpu
def test_matrix_shows_its_entries_with_row_zero_on_top(display, tmp_path):
    row, col = np.mgrid[:768, :768]
    value = np.cos(np.pi * (row // 64) * (col // 48 + 0.5) / 16)
    pale = 255 * (1 - np.abs(value))
    expected = channels(np.where(value > 0, 255, pale), pale, np.where(value < 0, 255, pale))
    run("matrix", tmp_path / "last.png", DISPLAY=display, EASEL_FRAMES="2")
    assert np.abs(read_picture(tmp_path / "last.png")[..., :3] - expected).max() < 1.01
    with AppWindow("matrix", display, tmp_path) as window:
        eventually(lambda: np.abs(window.pixels() - expected)[200:].max() < 1.01, "the matrix below the controls")
        window.close()


@pytest.mark.gpu
def test_simulation_shows_its_own_field_and_a_plugins_picture_of_it(display, tmp_path):
    run("simulation", tmp_path, DISPLAY=display, EASEL_FRAMES="200")
    y, x = np.mgrid[:256, :256] + 0.5
    heat = np.zeros((256, 256))
    for _ in range(400):
        edged = np.pad(heat, 1, mode="edge")
        heat += 0.2 * (edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:] - 4 * heat)
        heat[np.hypot(x - 128, y - 128) < 8] = 1
    # Inferno's green rises with its value, from 0 to 255, through 55 at the middle.
    green = read_picture(tmp_path / "temperature.png")[..., 1]
    assert np.abs(green[np.abs(heat - 0.5) < 0.005] - 55).max() < 4
    assert green[128, 128] > 250 and green[0, 0] < 3
    assert np.abs(read_picture(tmp_path / "heatmap.png")[256, 256, :3] - [253, 231, 37]).max() < 40


def cartoon(scene):
    padded = np.pad(scene.sum(axis=-1), 1, mode="edge")
    along_y = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    along_x = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    gradient = np.abs(along_y[:, 2:] - along_y[:, :-2]) + np.abs(along_x[2:] - along_x[:-2])
    return np.where(gradient[..., None] > 200, 0, scene // 64 * 85)


@pytest.mark.gpu
def test_postprocess_shows_the_filtered_mesh_by_either_path(display, tmp_path):
    scenes = []
    for flags, path in [("--frames 1", "directly"), ("--frames 40", "directly"), ("--frames 40 --copy", "by copy")]:
        assert f"sharing {path}" in run("postprocess", *flags.split(), "--save", tmp_path, DISPLAY=display)
        scene, shown = (np.load(tmp_path / f"{name}.npy")[..., :3].astype(int) for name in ("scene", "window"))
        assert np.array_equal(shown, cartoon(scene))
        scenes.append(scene)
    # Face on, the sky shows through the hole, and the top of the tube is one unit from the centre.
    tube = round(480 + 300 / np.tan(np.radians(20)) / 4.2)
    lambert = 0.25 + 0.75 * 0.6 / np.linalg.norm([0.4, 0.7, 0.6])
    assert np.array_equal(scenes[0][300, 480], [204, 204, 255])
    assert np.abs(scenes[0][300, tube] - 255 * lambert * np.array([1, 0.55, 0.2])).max() < 5
    assert not np.array_equal(scenes[0], scenes[1])
    assert np.array_equal(scenes[1], scenes[2])
