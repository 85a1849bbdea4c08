"""The viewers that the program has not closed, and which of them is the current one."""

from __future__ import annotations

import atexit
import sys
import threading
import time
from collections.abc import Callable
from types import CodeType
from typing import TYPE_CHECKING

from . import _native, _notebook

if TYPE_CHECKING:
    from ._viewer import Viewer

# Each holds threads, and three copies of its arrays.
_MOST_LIVE_CELLS = 8
# Finding the running statement takes a quarter of a call's time, so a tight loop does it only this often.
_STATEMENT_PERIOD_S = 0.01


class _Thread(threading.local):
    viewer: Viewer | None = None


_viewers: list[Viewer] = []  # The oldest first.
_opening = threading.RLock()
_this_thread = _Thread()


def listed() -> list[Viewer]:
    return list(_viewers)


def add(viewer: Viewer) -> None:
    _viewers.append(viewer)


def remove(viewer: Viewer) -> bool:
    """Returns whether it was open."""
    try:
        _viewers.remove(viewer)
    except ValueError:
        return False
    return True


def current(open_new: Callable[[], Viewer]) -> Viewer:
    viewer = _this_thread.viewer or _suitable()
    if viewer is None:
        _native.require_own_process()
        with _opening:
            viewer = _suitable() or open_new()
            viewer._statement = _running_statement()
    # A thread that goes on after its cell stays with that cell's output.
    if viewer._output and threading.current_thread() is not threading.main_thread():
        _this_thread.viewer = viewer
    return viewer


def close_finished(cell: _notebook.Cell | None) -> None:
    """Before a new viewer opens: those that the user has left, and the outputs that it replaces or crowds out."""
    for viewer in listed():
        if viewer._native.wait_for(0):
            viewer._close()
    outputs = [(viewer, viewer._output) for viewer in listed() if viewer._output]
    for age, (viewer, output) in enumerate(reversed(outputs), start=1):
        if cell and (age >= _MOST_LIVE_CELLS or output.cell.is_earlier_run_of(cell)):
            viewer._close()
            viewer._native_or_none = None


def _suitable() -> Viewer | None:
    newest = _viewers[-1:]
    if not newest:
        return None
    viewer = newest[0]
    if viewer._output:
        # A widget's callback belongs to no cell.
        request = _notebook.running_request()
        if request is None:
            return viewer
        return next((each for each in listed()[::-1] if each._output and each._output.cell.request == request), None)
    now = time.monotonic()
    if now < viewer._statement_due and not viewer._has_ended_loop:
        return viewer
    statement = _running_statement()
    if statement is None:
        return viewer
    if statement is not viewer._statement and viewer._statement is not None and viewer._native.wait_for(0):
        viewer._close()
        return _suitable()
    viewer._statement, viewer._statement_due = statement, now + _STATEMENT_PERIOD_S
    return viewer


def _running_statement() -> CodeType | None:
    """The code of the script, or of what was last typed at a prompt. Other threads have none."""
    frame = sys._getframe(2)
    while frame.f_code.co_name != "<module>":
        if frame.f_back is None:
            return None
        frame = frame.f_back
    return frame.f_code


@atexit.register
def _close_all() -> None:
    if _native.is_forked_from_user():
        return
    # It is never released, so that a daemon thread opens no other.
    _opening.acquire()
    for viewer in listed():
        viewer._close()
