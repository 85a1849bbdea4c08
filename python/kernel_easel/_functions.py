"""The module's functions: the current viewer's members, without the viewer."""

import functools
import inspect
import time
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from . import _checks, _open_viewers
from ._viewer import Viewer

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _on_current(member: Callable[Concatenate[Viewer, Arguments], Result]) -> Callable[Arguments, Result]:
    @functools.wraps(member, assigned=("__name__", "__doc__"))
    def function(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return member(_open_viewers.current(Viewer), *arguments, **keywords)

    signature = inspect.signature(member)
    function.__dict__["__signature__"] = signature.replace(parameters=list(signature.parameters.values())[1:])
    function.__qualname__ = member.__name__
    function.__module__ = "kernel_easel"
    return function


imshow = _on_current(Viewer.imshow)
points = _on_current(Viewer.points)
mesh = _on_current(Viewer.mesh)
slider = _on_current(Viewer.slider)
checkbox = _on_current(Viewer.checkbox)
choice = _on_current(Viewer.choice)
color = _on_current(Viewer.color)
button = _on_current(Viewer.button)
text = _on_current(Viewer.text)
log = _on_current(Viewer.log)
plot = _on_current(Viewer.plot)
pointer = _on_current(Viewer.pointer)
keys = _on_current(Viewer.keys)
orbit = _on_current(Viewer.orbit)
set_orbit = _on_current(Viewer.set_orbit)
wants_picture = _on_current(Viewer.wants_picture)
is_open = _on_current(Viewer.is_open)


def wait(timeout: float | None = None) -> bool:
    """Waits until the user has left every viewer, or for `timeout` seconds. Returns whether they have left.

    End a script with it, or its window closes as it ends. In a notebook it returns at once.
    """
    end = None if timeout is None else time.monotonic() + _checks.number("timeout", timeout)
    left = [viewer.wait(end and end - time.monotonic()) for viewer in _open_viewers.listed()]
    return all(left)


def close() -> None:
    """Closes every viewer. The next of these functions that you call opens a new one."""
    for viewer in _open_viewers.listed():
        viewer.close()
