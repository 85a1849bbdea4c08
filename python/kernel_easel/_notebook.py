"""A viewer as a notebook cell's output: the page in an iframe, with its messages carried by the kernel."""

import math
import sys
import threading
import time
from typing import Any, NamedTuple

from . import _native
from ._shell_tap import tap_of

# What a page that is opened later must be told. It asks for the rest.
_LASTING_TOPICS = ("plugin", "problems", "state", "figure", "plots")
# A page answers each update, and is then sent the next. Updates also go on unanswered, as a page may be yet to load or
# unable to get through. But they slow down, as Jupyter's server keeps all that a closed tab misses.
_FIRST_PATIENCE_S = 0.1
_PATIENCE_GROWTH = 1.008
# A viewer that has made no picture for this long has none on its way.
_QUIET_S = 0.3
_LONGEST_FINISH_S = 1.5
# After clear_output the page is displayed again, but not so often that it could never load.
_DISPLAY_PERIOD_S = 1


class Cell(NamedTuple):
    request: str  # One for each run.
    name: str | None  # Only some front ends give it.

    def is_earlier_run_of(self, other: "Cell") -> bool:
        return self.name is not None and self.name == other.name and self.request != other.request


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def running_cell() -> Cell | None:
    """None outside a Jupyter kernel."""
    shell = _shell()
    if not hasattr(shell, "kernel"):
        return None
    request = shell.get_parent()
    return Cell(request.get("header", {}).get("msg_id", ""), request.get("metadata", {}).get("cellId"))


def running_request() -> str | None:
    """The run of the cell that this code, or its task, belongs to."""
    header = _shell().get_parent().get("header", {})
    return str(header["msg_id"]) if header.get("msg_type") == "execute_request" else None


class Output:
    """Displays the page under the running cell, and carries its messages until the viewer ends."""

    def __init__(self, relay: _native.Relay, cell: Cell, height: int) -> None:
        from ._widget import PageWidget

        self.cell = cell
        self._relay = relay
        shell = _shell()
        self._events = shell.events
        self._is_superseded = False
        self._is_cleared = False
        self._is_owed = False  # The program has used it since it was cleared.
        self._displayed_at = 0.0
        self._shown = threading.Event()
        self._patience_s = _FIRST_PATIENCE_S
        self._is_finishing = False
        self._quiet_since = time.monotonic()
        self._widget = PageWidget(page=_native.Relay.page(), height=height)
        self._widget.on_msg(lambda widget, content, buffers: self._hear(content))
        self._tap = tap_of(shell)
        self._comm = self._widget.model_id
        if self._tap:
            self._tap.listeners[self._comm] = self._hear
        self._events.register("pre_run_cell", self._supersede)
        self._events.register("post_run_cell", self._display_if_owed)
        self._publisher = shell.display_pub
        self._publisher.register_hook(self._notice_clearing)
        self._display()
        self._thread = threading.Thread(target=self._carry, name="Kernel Easel", daemon=True)
        self._thread.start()

    def note_use(self) -> None:
        """The program has called the viewer."""
        if self._tap:
            self._tap.poll()
        if self._is_cleared and not self._is_superseded:
            self._is_owed = True
            if time.monotonic() > self._displayed_at + _DISPLAY_PERIOD_S:
                self._display()

    def display_again(self) -> None:
        if self._is_superseded or self._is_cleared:
            self._display()

    def expect_picture(self) -> None:
        self._quiet_since = max(self._quiet_since, time.monotonic())

    def send_last_picture(self) -> None:
        self._is_finishing = True
        self._shown.set()
        deadline = time.monotonic() + _LONGEST_FINISH_S
        while time.monotonic() < min(deadline, self._quiet_since + _QUIET_S) and self._thread.is_alive():
            time.sleep(0.01)

    def join(self) -> None:
        """Once the viewer has ended."""
        self._thread.join()
        self._display_if_owed(None)
        self._events.unregister("pre_run_cell", self._supersede)
        self._events.unregister("post_run_cell", self._display_if_owed)
        self._publisher.unregister_hook(self._notice_clearing)
        if self._tap:
            del self._tap.listeners[self._comm]

    def _display(self) -> None:
        sys.modules["IPython.display"].display(self._widget)
        self._displayed_at = time.monotonic()
        self._is_cleared = self._is_owed = False

    def _display_if_owed(self, result: object) -> None:
        if self._is_owed:
            self._display()

    def _notice_clearing(self, message: dict[str, Any]) -> dict[str, Any]:
        from ._widget import is_output_captured

        if message["msg_type"] == "clear_output" and not self._is_superseded and not is_output_captured():
            self._is_cleared = True
        return message

    def _supersede(self, run: object) -> None:
        self._is_superseded = True

    def _hear(self, content: dict[str, str]) -> None:
        if content.get("type") == "message":
            self._relay.give(content["text"])
        elif content.get("type") == "shown":
            self._patience_s = _FIRST_PATIENCE_S
            self._shown.set()

    def _carry(self) -> None:
        widget = self._widget
        has_ended = False
        while not has_ended:
            messages, picture, has_ended = self._relay.take(60)
            if not (messages or picture or has_ended):
                continue
            quiet_since, self._quiet_since = self._quiet_since, math.inf
            self._shown.clear()
            kept = {topic: text for topic, text in widget.messages.items() if topic in _LASTING_TOPICS}
            with widget.hold_sync():
                widget.messages = kept | messages
                widget.picture = picture or widget.picture
                widget.pictures += bool(picture)
                widget.has_ended = has_ended
                widget.updates += 1
            was_delayed = not (self._is_finishing or has_ended or self._shown.wait(self._patience_s))
            self._patience_s *= _PATIENCE_GROWTH if was_delayed else 1
            self._quiet_since = time.monotonic() if picture or was_delayed or self._is_finishing else quiet_since
