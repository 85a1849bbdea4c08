"""Lets a page's messages through to a kernel that is running a cell.

ipykernel keeps a widget's messages waiting until the cell ends, which would leave a training loop deaf to its controls.
So this takes them from the stream that the kernel receives on, and passes all else along. It has no public way to.
"""

import functools
import threading
import time
from collections.abc import Callable
from typing import Any

_POLL_PERIOD_S = 0.02


class ShellTap:
    def __init__(self, shell: Any) -> None:
        self.listeners: dict[str, Callable[[dict[str, str]], None]] = {}  # By the id of each widget's comm.
        self._kernel = shell.kernel
        self._stream = self._kernel.shell_stream
        # From version 7 on, a thread receives all the time.
        self._is_polled = getattr(self._kernel, "shell_channel_thread", None) is None
        self._next_poll = 0.0
        self._lock = threading.Lock()
        self._is_busy = _is_main_thread() and shell.get_parent().get("msg_type") == "execute_request"
        shell.events.register("pre_run_cell", lambda run: self._set_busy(True))
        shell.events.register("post_run_cell", lambda result: self._set_busy(False))
        self._pass_along = self._stream._recv_callback
        self._stream._recv_callback = self._receive

    def poll(self) -> None:
        """Before version 7, the main thread receives. What is not ours goes into the kernel's queue, as it would."""
        if self._is_polled and self._is_busy and time.monotonic() > self._next_poll and _is_main_thread():
            self._next_poll = time.monotonic() + _POLL_PERIOD_S
            self._stream.flush()

    def _set_busy(self, is_busy: bool) -> None:
        with self._lock:
            self._is_busy = is_busy

    def _receive(self, frames: list[Any]) -> Any:
        with self._lock:
            if self._is_busy and self._take(frames):
                return None
        return self._pass_along(frames)

    def _take(self, frames: list[Any]) -> bool:
        session = self._kernel.session
        try:
            # This checks the signature.
            message = session.deserialize(session.feed_identities(frames, copy=False)[1], content=False, copy=False)
            content = session.unpack(message["content"]) if message["msg_type"] == "comm_msg" else {}
        except (ValueError, TypeError, KeyError):
            return False
        listener = self.listeners.get(content.get("comm_id", ""))
        if listener is None or content["data"].get("method") != "custom":
            return False
        listener(content["data"]["content"])
        # A front end keeps each message until it hears "idle" in reply. The cell is still running, though.
        for state in ("idle", "busy"):
            session.send(self._kernel.iopub_socket, "status", {"execution_state": state}, parent=message["header"])
        return True


@functools.cache
def tap_of(shell: Any) -> ShellTap | None:
    """None for a kernel that is not built on ipykernel."""
    return ShellTap(shell) if hasattr(shell.kernel, "shell_stream") else None


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
