"""Drives the window from outside, with xdotool, and sees it with xwd."""

import os
import struct
import subprocess
import time
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from driver import BIN

# Seconds. It is for slow machines, and is no speed target.
PATIENCE = float(os.environ.get("EASEL_TEST_PATIENCE", 60))
PANEL_WIDTH = 320
SLIDER_GRAB = (58, 110, 190)


@contextmanager
def virtual_display():
    reader, writer = os.pipe()
    command = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1600x900x24", "-noreset", "-nolisten", "tcp"]
    server = subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    try:
        with os.fdopen(reader) as pipe:
            yield ":" + pipe.readline().strip()
    finally:
        server.terminate()
        server.wait()


def eventually(condition, what):
    """Returns the first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.05)
    return result


def runs_of(flags):
    """The (start, end) of each run of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], flags.astype(int), [0]])))
    return list(zip(edges[::2], edges[1::2], strict=True))


class Widget(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    value: str

    def at(self, across, down):
        return int(self.left + across * (self.right - self.left)), int(self.top + down * (self.bottom - self.top))

    @property
    def centre(self):
        return self.at(0.5, 0.5)


class Window:
    def __init__(self, easel, display, arguments, command=None):
        self.map = easel.folder / "widgets.tsv"
        self.map.unlink(missing_ok=True)
        self.environment = {**os.environ, "DISPLAY": display, "EASEL_GL_DEBUG": "1", "EASEL_WIDGET_MAP": str(self.map)}
        self.log = easel.folder / "window.log"
        self.xdotool("mousemove", 1599, 899)
        with self.log.open("w") as log:
            command = command or [BIN / "easel", "run", *arguments, "--backend", easel.backend]
            self.process = subprocess.Popen(
                command, cwd=easel.folder, env=self.environment, stdin=subprocess.PIPE, stdout=log, stderr=log
            )

    def wait_for_plugin(self):
        eventually(lambda: self.id and self.widgets().get("title", Widget(0, 0, 0, 0, "")).value, "the plugin's title")

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=20).stdout

    @property
    def id(self):
        def find():
            assert self.process.poll() is None, self.log.read_text()
            return self.xdotool("search", "--onlyvisible", "--class", "Kernel Easel").split()

        return eventually(find, "a window")[-1]

    def pixels(self):
        def dump():
            return subprocess.run(["xwd", "-silent", "-id", self.id], env=self.environment, capture_output=True).stdout

        data = eventually(dump, "the window's pixels")
        header = struct.unpack(">25I", data[:100])
        width, height, row_bytes, colors = header[4], header[5], header[12], header[19]
        rows = np.frombuffer(data, np.uint8, height * row_bytes, header[0] + 12 * colors).reshape(height, row_bytes)
        step = row_bytes // width
        return rows[:, : width * step].reshape(height, width, step)[..., 2::-1].astype(int)

    def picture(self):
        return self.pixels()[:, PANEL_WIDTH:]

    def wait_for(self, condition, what):
        """Waits until `condition` holds of the picture."""
        eventually(lambda: condition(self.picture()), what)

    def panel_has(self, color):
        return (self.pixels()[:, :PANEL_WIDTH] == color).all(axis=-1)

    def shows_error(self):
        """Whether the heading of an error is drawn, in its colour."""
        if not (heading := self.widgets().get("problem")):
            return False
        area = self.pixels()[heading.top : heading.bottom, heading.left : heading.right]
        return ((area[..., 0] - area[..., 1] > 70) & (abs(area[..., 1] - area[..., 2]) < 16)).sum() > 50

    def sliders(self):
        """The centre of each slider's grab, from the top."""
        found = self.panel_has(SLIDER_GRAB)
        rows = runs_of(found.any(axis=1))
        return [(int(np.nonzero(found[top:end])[1].mean()), (top + end) // 2) for top, end in rows]

    def buttons(self):
        """The centres of play, step and reset."""
        widgets = self.widgets()
        return [widgets.get(name, widgets.get("Play")).centre for name in ("Pause", "Step", "Reset")]

    def widgets(self):
        """The visible widgets by name, as the program lists them for tests."""
        rows = [line.split("\t") for line in self.map.read_text().splitlines()] if self.map.exists() else []
        return {name: Widget(*map(int, edges), value) for name, *edges, value in rows}

    def widget(self, name):
        return eventually(lambda: self.widgets().get(name), f"the widget {name}")

    def expect(self, name, value):
        eventually(lambda: self.widget(name).value == value, f"{name} showing {value}")

    def press(self, name):
        def aim():
            # A popup or a new row may still be finding its place.
            point = self.widget(name).centre
            self.approach(*point)
            return self.widget(name).centre == point

        eventually(aim, f"{name} at rest")
        self.act("mousedown", 1)
        self.release(1)

    def scroll_panel(self, to):
        self.approach(24, 300)
        self.act("click", "--repeat", 12, "--delay", 5, {"top": 4, "bottom": 5}[to])

    def choose(self, name, choice):
        self.press(name)
        self.press(f"choice {choice}")

    def type_into(self, name, text):
        self.act("windowfocus", self.id)
        self.act("keydown", "ctrl")
        self.click(self.widget(name).at(0.3, 0.5))
        self.act("keydown", "a")
        self.act("keyup", "a", "keyup", "ctrl")
        self.act("type", text)
        self.enter()

    def with_control(self, key):
        self.act("windowfocus", self.id)
        self.act("keydown", "ctrl", "keydown", key)
        self.act("keyup", key, "keyup", "ctrl")

    def submit(self, text):
        """Types over the name in the file chooser."""
        self.widget("file name")
        self.with_control("a")
        self.act("type", text)
        self.enter()

    def enter(self):
        self.act("keydown", "Return")
        self.act("keyup", "Return")

    def act(self, *arguments):
        """Returns once the window has seen it: ImGui samples the pointer and the keys only once a frame."""
        self.xdotool(*arguments)
        before = self.frames_drawn()
        # Two clicks must not make a double click.
        time.sleep(0.3)

        def has_settled():
            # The first frame may have begun before the input came, and the third shows its effect.
            if abs(self.frames_drawn() - before) >= 3:
                return True
            # A window at rest draws only after an event, and any will do.
            self.xdotool("set_window", "--icon-name", "awake", self.id)
            return False

        eventually(has_settled, f"frames after {arguments}")

    def frames_drawn(self):
        return int(self.widget("frames drawn").value)

    def move(self, x, y):
        self.act("mousemove", "--window", self.id, x, y)

    def approach(self, x, y):
        """GLFW reports no move for a jump back to the very pixel from which the pointer left the window."""
        self.xdotool("mousemove", "--window", self.id, x, y + 1)
        self.move(x, y)

    def click(self, point, button=1):
        self.drag(point, point, button)

    def drag(self, start, end, button=1):
        self.approach(*start)
        self.act("mousedown", button)
        if end != start:
            self.move(*end)
        self.release(button)

    def release(self, button):
        self.act("mouseup", button)
        self.xdotool("mousemove", 1599, 899)

    def close(self):
        self.act("windowfocus", self.id)
        self.xdotool("keydown", "ctrl+q")
        try:
            self.process.wait(PATIENCE)
        finally:
            self.xdotool("keyup", "ctrl+q")
        assert self.process.returncode == 0, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()
