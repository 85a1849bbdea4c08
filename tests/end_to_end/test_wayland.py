"""The window under real Wayland compositors, each of which shows its screen in an X window of the test's Xvfb."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from window import PANEL_WIDTH, Window, eventually

pytestmark = pytest.mark.window

CHECKS = "__device__ unsigned char pixel(int2 at) { return (at.x + at.y) % 2 * 200; }"


class WaylandWindow(Window):
    @property
    def id(self):
        """The compositor's, which the program's window fills. It has no name, and is listed after the root."""
        assert self.process.poll() is None, self.log.read_text()
        found = eventually(lambda: self.xdotool("search", "--onlyvisible", "--name", "").split()[1:], "the compositor")
        return found[0]

    def expect_scale(self, scale):
        def has_one_check_for_each_pixel():
            red = self.pixels()[..., 0]
            picture = red[:, round(scale * PANEL_WIDTH) :]
            y, x = np.indices(picture.shape)
            # The compositor may draw its pointer over a few.
            wrong = (picture != (x + y) % 2 * 200).sum()
            return wrong < 400 and not (red[-2:, : round(scale * PANEL_WIDTH)] == 200).any()

        eventually(has_one_check_for_each_pixel, f"the picture beside a panel at scale {scale}")
        for button, then in (("Pause", "Play"), ("Play", "Pause")):
            widget = self.widget(button)
            assert 20 < widget.bottom - widget.top < 32 and widget.right < PANEL_WIDTH
            x, y = (round(scale * place) for place in widget.centre)
            self.xdotool("mousemove", "--window", self.id, x - 1, y, "sleep", 0.3, "mousemove_relative", 1, 0)
            self.xdotool("sleep", 0.3, "click", 1)
            self.widget(then)


@pytest.fixture
def open_under(cpu, display, monkeypatch):
    if subprocess.run(["pkg-config", "--atleast-version=3.4", "glfw3"]).returncode != 0:
        pytest.skip("GLFW chooses Wayland only from 3.4")
    processes = []

    def start(*compositor):
        if not shutil.which(compositor[0]):
            pytest.skip(f"{compositor[0]} is not installed")
        environment = {**os.environ, "DISPLAY": display, "WLR_BACKENDS": "x11", "WLR_RENDERER": "pixman"}
        processes.append(subprocess.Popen(compositor, env=environment))
        socket = eventually(lambda: next(Path(folder).glob("wayland-?"), None), "the compositor's socket")
        monkeypatch.setenv("WAYLAND_DISPLAY", socket.name)
        window = WaylandWindow(cpu, display, [cpu.write("checks.cu", CHECKS)])
        processes.append(window.process)
        window.wait_for_plugin()
        return window

    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
        yield start
        for process in reversed(processes):
            process.terminate()
            process.wait()


def test_at_scale_two_the_panel_is_whole_and_the_picture_sharp(open_under):
    screen = ["--scale=2", "--width=700", "--height=400"]
    open_under("weston", "--no-config", "--backend=x11", "--renderer=pixman", "--shell=kiosk", *screen).expect_scale(2)


def test_the_window_follows_changes_of_scale(open_under, cpu):
    (cpu.folder / "sway").write_text("default_border none\nxwayland disable\noutput * mode 1440x840\n")
    window = open_under("sway", "--config", cpu.folder / "sway")
    (socket,) = Path(os.environ["XDG_RUNTIME_DIR"]).glob("sway-ipc.*")
    for scale in (1, 2, 1.5, 1):
        subprocess.run(["swaymsg", "--socket", socket, f"output * scale {scale}"], check=True)
        window.expect_scale(scale)
