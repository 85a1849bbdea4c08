"""Shows GPU tensors, and runs CUDA kernels on them, in a window, a browser or a notebook.

    import kernel_easel as easel

    easel.imshow(x)
    easel.wait()

The functions act on the current `Viewer`, which the first of them opens.
"""

from . import _native
from ._buffers import Buffer
from ._controls import Orbit, Pointer
from ._functions import (
    button,
    checkbox,
    choice,
    close,
    color,
    imshow,
    is_open,
    keys,
    log,
    mesh,
    orbit,
    plot,
    pointer,
    points,
    set_orbit,
    slider,
    text,
    wait,
    wants_picture,
)
from ._native import Error
from ._plugin import Plugin
from ._viewer import View, Viewer, current_viewer

__version__: str = _native.version
__all__ = [
    "Buffer",
    "Error",
    "Orbit",
    "Plugin",
    "Pointer",
    "View",
    "Viewer",
    "button",
    "checkbox",
    "choice",
    "close",
    "color",
    "current_viewer",
    "imshow",
    "is_open",
    "keys",
    "log",
    "mesh",
    "orbit",
    "plot",
    "pointer",
    "points",
    "set_orbit",
    "slider",
    "text",
    "wait",
    "wants_picture",
]
