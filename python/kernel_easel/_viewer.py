"""A viewer, and what it shows."""

from __future__ import annotations

import math
import time
from types import CodeType
from typing import TYPE_CHECKING, Any, Literal

from . import _checks, _native, _notebook, _open_viewers, _shapes
from ._arrays import Array, borrow, is_masked
from ._buffers import Pixels, to_numpy
from ._controls import Controls
from ._native import Blend, Error, ViewerKind

if TYPE_CHECKING:
    from ._plugin import Plugin

# Python does the waiting, in steps of this many seconds, so that Ctrl-C can end it.
_POLL_S = 0.02


class View:
    """Something that has been shown. `axes` is how an array's shape was read, such as "chw"."""

    def __init__(self, viewer: Viewer, name: str, axes: str = "", plugin: Plugin | None = None) -> None:
        self.viewer = viewer
        self.name = name
        self.axes = axes
        self._plugin = plugin

    def picture(self) -> Pixels:
        """Returns what it shows now, as a (height, width, 4) uint8 array with one pixel for each element."""
        return self._plugin.picture() if self._plugin else to_numpy(self.viewer._native.picture(self.name))

    def remove(self) -> None:
        """Takes it out of its viewer."""
        if self._plugin:
            self.viewer._release(self._plugin)
        else:
            self.viewer._native.remove(self.name)

    def __repr__(self) -> str:
        return f"<View {self.name!r}{self.axes and f' as {self.axes}'}, {self.viewer._place}>"

    def _ipython_display_(self) -> None:
        self.viewer._display(self)


class Viewer(Controls):
    """A window, a page for a browser, or a notebook cell's output. A new one becomes the current one.

    With `kind="auto"` it is the cell's output in a notebook, a window if there is a display, and otherwise a page whose
    address is printed. `size` is the window's; in a notebook its height is the output's. It shows `fps` pictures a
    second at most. `listen` and `port` are the page's: without a port it takes the first free one from 8750.
    `public_url` is the address at which a proxy offers the page.

    It has threads of its own, and stays open until it is closed or the program ends.
    """

    def __init__(
        self,
        title: str = "Kernel Easel",
        *,
        kind: Literal["auto", "window", "browser", "notebook"] = "auto",
        size: tuple[int, int] | None = None,
        fps: float = 60,
        vsync: bool = True,
        listen: str = "127.0.0.1",
        port: int | None = None,
        public_url: str | None = None,
    ) -> None:
        if kind not in ("auto", "window", "browser", "notebook"):
            raise Error(f"kind cannot be {kind!r}; it is one of auto, window, browser, notebook")
        if public_url and kind == "auto":
            kind = "browser"
        cell = _notebook.running_cell() if kind in ("auto", "notebook") else None
        if kind == "notebook" and cell is None:
            raise Error('kind="notebook" needs a Jupyter kernel; here, use "window" or "browser"')
        sides = _checks.size(size) if size is not None else (1280, 480 if cell else 720)
        relay = _native.Relay() if cell else None
        _open_viewers.close_finished(cell)
        super().__init__()
        self._native_or_none: _native.Viewer | None = _native.Viewer(
            str(title),
            ViewerKind.auto if cell else ViewerKind[kind],
            sides,
            _checks.number("fps", fps),
            bool(vsync),
            str(listen),
            -1 if port is None else _checks.whole("port", port),
            relay,
            str(public_url or ""),
        )
        self._address = self._native_or_none.address()
        self._view_only_address = self._native_or_none.view_only_address()
        self._output = _notebook.Output(relay, cell, sides[1]) if relay and cell else None
        self._plugins: list[Plugin] = []
        self._statement: CodeType | None = None
        self._statement_due = 0.0
        self._has_ended_loop = False
        _open_viewers.add(self)

    @property
    def address(self) -> str | None:
        """The page's address, if it is served to a browser."""
        return self._address or None

    @property
    def view_only_address(self) -> str | None:
        """A second address, for others who may watch but not steer."""
        return self._view_only_address or None

    def imshow(
        self,
        array: Any,
        name: str = "image",
        *,
        colormap: str = "grey",
        range: tuple[float, float] | None = None,
        axes: str | None = None,
        tile: bool = False,
        tonemap: str = "none",
        flip: bool = False,
        log: bool = False,
        label: str = "",
        extent: tuple[float, float, float, float] | None = None,
        x_label: str = "",
        y_label: str = "",
        stream: Any = None,
    ) -> View:
        """Shows an array that has DLPack, `__cuda_array_interface__` or a buffer, on a GPU or the host.

        It queues a copy behind the work that computes the array, and returns. You may then change or free the array.

        name: Each name is one picture, which keeps the last array that it was given.
        colormap: grey, viridis, magma, inferno, plasma, turbo or coolwarm. Any but grey shows the first channel.
        range: The values at the two ends of the colours. Without it: 0 to 255 for uint8, 0 to 1 for colour in floats,
            and the least and greatest finite values for one channel.
        axes: A letter for each axis, such as "nchw": h, w, and c for channels. Any other axis gets a slider. Without
            it, (H, W, C) and then (C, H, W) are tried, with a C of 1, 3 or 4.
        tile: Lays the last of those other axes out side by side, in place of its slider.
        tonemap: none, srgb, reinhard or aces, for linear light.
        flip: Puts row 0 at the bottom.
        log: Gives the range a logarithmic scale.
        label: The colour bar's.
        extent: Adds axes, from the outer edges of the first and the last column, then of the first and the last row.
        stream: The CUDA stream that computes the array, if that is not its library's current one.
        """
        if not isinstance(name, str):
            raise Error(f"imshow takes an array and then a name in text, which cannot be {_checks.described(name)}")
        try:
            found = borrow(array, stream)
            ends = None if range is None else _checks.numbers("range", range, 2)
            if not ((axes is None or isinstance(axes, str)) and isinstance(colormap, str) and isinstance(tonemap, str)):
                raise Error('axes, colormap and tonemap must be text, as in axes="chw"')
            address, shape, strides_bytes, dtype, is_on_gpu, handle, _, _ = found
            edges = None if extent is None else _checks.numbers("extent", extent, 4)
            labels = (str(label), str(x_label), str(y_label))
            if ends is None and not log and not is_on_gpu and is_masked(array):
                ends = _shapes.range_of_masked(array, axes, bool(tile))
            picture, letters = _shapes.prepared_picture(
                shape,
                strides_bytes,
                dtype,
                is_on_gpu,
                axes,
                bool(tile),
                colormap,
                ends,
                tonemap,
                bool(flip),
                bool(log),
                labels,
                edges,
            )
        except Error as error:
            raise Error(f'cannot show "{name}": {error}') from error.__cause__
        self._native.show(name, picture, address, handle or 0)
        self._finish_reading(name, found)
        return View(self, name, letters)

    def points(
        self,
        positions: Any,
        colors: Any = None,
        name: str = "points",
        *,
        size: float = 2,
        blend: str = "none",
        stream: Any = None,
    ) -> View:
        """Shows (N, 3) positions as points of `size` pixels, in a scene that the user turns.

        `colors` is (N, 3) or (N, 4), in uint8 or in floats from 0 to 1. `blend` is none, alpha or add.
        """
        return self._show_geometry(str(name), positions, colors, _checks.number("size", size), blend, stream)

    def mesh(
        self, positions: Any, colors: Any = None, name: str = "mesh", *, blend: str = "none", stream: Any = None
    ) -> View:
        """Shows an (H, W, 3) grid of positions as a lit surface, in the same scene as any points."""
        return self._show_geometry(str(name), positions, colors, None, blend, stream)

    def show(self, plugin: Plugin) -> View:
        """Shows a plugin's screen and controls, and reloads it on each save. It leaves any other viewer."""
        for other in _open_viewers.listed():
            if other is not self and other._output and plugin in other._plugins:
                # An earlier cell then keeps its picture.
                other._close()
            elif other is not self:
                other._release(plugin)
        self._native.show_plugin(plugin._native)
        if plugin not in self._plugins:
            self._plugins.append(plugin)
        return View(self, plugin.name, plugin=plugin)

    def wants_picture(self) -> bool:
        """Says whether a picture shown now would be seen, for a loop in which making one is costly."""
        return self._native.wants_picture()

    def is_open(self) -> bool:
        """Starts a turn of your loop, and is false once the user has left. While the user has paused, it waits."""
        if self._native_or_none is None:
            return False
        while (is_open := self._native.is_open()) and self._native.is_paused():
            time.sleep(_POLL_S)
        self._has_ended_loop = not is_open
        return is_open

    def wait(self, timeout: float | None = None) -> bool:
        """Waits until the user leaves, or for `timeout` seconds. Returns whether they have left.

        In a notebook it returns at once, as the output outlives its cell.
        """
        if timeout is None:
            self._native.end_loop()
        deadline = time.monotonic() + (math.inf if timeout is None else _checks.number("timeout", timeout))
        while not (has_left := self._native.wait_for(0)) and not self._output and time.monotonic() < deadline:
            time.sleep(_POLL_S)
        if has_left:
            self.close()
        return has_left

    def close(self) -> None:
        """Leaves, as the user would. Its members still work, and nothing more is seen."""
        if self._output:
            self._output.expect_picture()
        self._close()

    def __enter__(self) -> Viewer:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Viewer {self._place}>"

    def _ipython_display_(self) -> None:
        self._display(self)

    @property
    def _native(self) -> _native.Viewer:
        if self._native_or_none is None:
            raise Error("this view is of an earlier cell, and has given up its arrays; show them again")
        if self._output:
            self._output.note_use()
        return self._native_or_none

    @property
    def _place(self) -> str:
        return "in a notebook" if self._output else f"at {self._address}" if self._address else "in a window"

    def _display(self, subject: object) -> None:
        if self._output:
            self._output.display_again()
        else:
            print(subject)

    def _finish_reading(self, name: str, array: Array) -> None:
        # A producer whose stream is not known may overwrite its array at once. Nor can that be held until the copy is
        # made, as JAX refuses to donate one that is held.
        if array.is_on_gpu and array.stream is None:
            self._native.wait_for_copy(name)

    def _show_geometry(
        self, name: str, positions: Any, colors: Any, size: float | None, blend: str, stream: Any
    ) -> View:
        dimensions = 2 if size is None else 1
        try:
            places, array = _shapes.vertices("positions", positions, stream, dimensions)
            paints, other = (None, array) if colors is None else _shapes.vertices("colours", colors, stream, dimensions)
            if array.is_on_gpu and other.is_on_gpu and array.stream != other.stream:
                raise Error("the positions and the colours are computed on different streams; say which with stream=")
            mode = _checks.named(Blend, "blend", blend)
        except Error as error:
            raise Error(f'cannot show "{name}": {error}') from error.__cause__
        self._native.show_geometry(name, places, paints, size, mode, array.stream or 0)
        if 0 not in array.shape:
            self._finish_reading(name, array)
        return View(self, name)

    def _release(self, plugin: Plugin) -> None:
        if plugin in self._plugins:
            self._plugins.remove(plugin)
            self._native.remove_plugin(plugin._native)

    def _close(self) -> None:
        if not _open_viewers.remove(self):
            return
        if self._output:
            self._output.send_last_picture()
        try:
            self._native.close()
        finally:
            if self._output:
                self._output.join()
            for plugin in list(self._plugins):
                self._release(plugin)


def current_viewer() -> Viewer:
    """Returns the viewer that the module's functions act on, and opens one if there is none.

    In a notebook, each run of a cell has its own. One that the user has closed stays closed for the rest of the script,
    or at a prompt for the rest of the statement.
    """
    return _open_viewers.current(Viewer)
