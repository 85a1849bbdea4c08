"""Plugins: kernel files that run in this process."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from . import _checks, _native
from ._arrays import Array, borrow, current_streams, stream_handle
from ._buffers import Buffer, Pixels, to_numpy
from ._native import Backend, Error
from ._shapes import plugin_input
from ._toolkit import offer_toolkit
from ._viewer import View, current_viewer

if TYPE_CHECKING:
    from numpy.typing import NDArray

FilePath = str | os.PathLike[str]

# Frames run in batches of about this many seconds, between which Ctrl-C is heard.
_BATCH_S = 0.05


class UnknownNameError(Error, KeyError):
    """A mapping's `get` and `in` expect a KeyError."""

    def __str__(self) -> str:
        return str(self.args[0])


class Params(Mapping[str, Any]):
    """A plugin's parameters. Each is a number, a bool, the name of a choice, or a tuple for a vector."""

    def __init__(self, native: _native.Plugin) -> None:
        self._native = native

    def __getitem__(self, name: str) -> Any:
        try:
            is_real, is_bool, choices = self._native.param_info(name)
        except Error as error:
            raise UnknownNameError(str(error)) from None
        stored = self._native.get(name)
        if choices:
            return choices[int(stored[0])]
        values = tuple(bool(each) if is_bool else each if is_real else int(each) for each in stored)
        return values[0] if len(values) == 1 else values

    def __setitem__(self, name: str, value: Any) -> None:
        if isinstance(value, str):
            self._native.set_text(name, value)
            return
        is_vector = isinstance(value, tuple | list) or len(getattr(value, "shape", ())) > 0
        subject = f'parameter "{name}"'
        self._native.set(name, [_checks.number(subject, each) for each in (value if is_vector else [value])])

    def update(self, values: Mapping[str, Any] | None = None, **more: Any) -> None:
        for name, value in {**(values or {}), **more}.items():
            self[name] = value

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.params())

    def __len__(self) -> int:
        return len(self._native.params())

    def __repr__(self) -> str:
        return repr(dict(self))


class Buffers(Mapping[str, Buffer]):
    """A plugin's screen, buffers and inputs. Reading one borrows it; assigning to one copies an array into it."""

    def __init__(self, native: _native.Plugin, inputs: dict[str, Array]) -> None:
        self._native = native
        self._inputs = inputs

    def __getitem__(self, name: str) -> Buffer:
        # These two are lent as copies.
        is_writable = name not in self._inputs and self._native.backend() != Backend.opencl
        try:
            lent = self._native.borrow(name, is_writable)
        except Error as error:
            raise (error if name in self else UnknownNameError(str(error))) from None
        return Buffer(name, lent, is_writable)

    def __setitem__(self, name: str, array: Any) -> None:
        found = borrow(array)
        view = plugin_input(name, found)
        try:
            self._native.write(name, view, found.stream or 0)
        except Error as error:
            if name not in self or self[name].shape == found.shape:
                raise
            raise Error(f"{error}. Their shapes are {self[name].shape} and {found.shape}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._native.buffers()

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.buffers())

    def __len__(self) -> int:
        return len(self._native.buffers())

    def __repr__(self) -> str:
        return f"<Buffers {list(self)}>"


class Plugin:
    """A kernel file, compiled and ready to run: what the `easel` command runs, in this process.

    file: A .cu, .cl or .toml file, or the name of a gallery plugin. Or give the code itself, as `source`.
    backend: Without it, CUDA if there is a GPU, and else the CPU. `source` is OpenCL C with "opencl".
    device: The GPU's number. Without it, that of the inputs, or else this thread's current one.
    size: The screen's (width, height). `format` is its pixel format, such as "rgba32f".
    params: Values to start with. `Plugin.params` reads and sets them later.
    inputs: By name, arrays as `bind` takes them, or paths of files.
    quiet: Does not print what was guessed, nor warnings. `notes` has them.

    The rest work as the command's flags do. A mistake in the code raises `Error`, with its file and line. The code runs
    with no time limit, and a bad address ends CUDA for the process, and a crash on the CPU ends the process.
    """

    def __init__(
        self,
        file: FilePath | None = None,
        *,
        source: str | None = None,
        backend: Literal["auto", "cuda", "opencl", "cpu"] = "auto",
        device: int | None = None,
        size: tuple[int, int] | None = None,
        format: str | None = None,
        params: Mapping[str, Any] | None = None,
        inputs: Mapping[str, Any] | None = None,
        kernel: str | None = None,
        init: str | Iterable[str] = (),
        call: str | Iterable[str] = (),
        link: FilePath | Iterable[FilePath] = (),
        include_folders: FilePath | Iterable[FilePath] = (),
        defines: str | Iterable[str] = (),
        time: float = 0,
        fps: float = 60,
        specialize: bool = False,
        debug: bool = False,
        quiet: bool = False,
    ) -> None:
        if (file is None) == (source is None):
            raise Error("a plugin needs either a file or a gallery name, or its code as source=")
        if isinstance(file, str) and "{" in file and not os.path.exists(file):
            raise Error("this looks like code, and not like a file's name; give it as source=")
        options = _native.PluginOptions()
        options.backend = _checks.named(Backend, "backend", backend)
        if size is not None:
            options.set_size(*_checks.size(size))
        if format is not None:
            options.set_format(format)
        given = dict(inputs or {})
        files = {name: os.fspath(value) for name, value in given.items() if isinstance(value, str | os.PathLike)}
        self._inputs = {name: borrow(value) for name, value in given.items() if name not in files}
        if device is None and backend in ("auto", "cuda") and not str(file).endswith(".cl"):
            device = next((array.device for array in self._inputs.values() if array.device is not None), None)
        options.device = None if device is None else _checks.whole("device", device)
        options.input_files = files
        options.inputs = {name: plugin_input(name, array) for name, array in self._inputs.items()}
        options.kernel = kernel or ""
        options.init, options.call, options.link = _listed(init), _listed(call), _listed(link)
        options.include_folders, options.defines = _listed(include_folders), _listed(defines)
        options.time, options.fps = _checks.number("time", time), _checks.number("fps", fps)
        options.specialize, options.debug, options.quiet = bool(specialize), bool(debug), bool(quiet)

        offer_toolkit()
        self._native = _native.Plugin(file, source or "", options)
        self._cuda_device = self._native.cuda_device()
        self.params.update(params)

    @property
    def params(self) -> Params:
        """The parameters by name, to read and to assign to. One number fills a vector."""
        return Params(self._native)

    @property
    def buffers(self) -> Buffers:
        """The buffers by name, with "screen" first. Reading one borrows it; assigning copies an array into it."""
        return Buffers(self._native, self._inputs)

    @property
    def name(self) -> str:
        """Its file's name, without the extension."""
        return self._native.name()

    @property
    def frames(self) -> int:
        """How many have run since the start or the last reset."""
        return self._native.frames()

    @property
    def measures(self) -> dict[str, float]:
        """The settings' measures as of the last frame. Each is NaN until a frame has run."""
        return self._native.measures()

    @property
    def backend(self) -> str:
        """What runs it: "cuda", "opencl" or "cpu"."""
        return self._native.backend().name

    @property
    def device_name(self) -> str:
        return self._native.device_name()

    @property
    def notes(self) -> list[str]:
        """What was guessed, and any warnings."""
        return self._native.notes()

    def bind(self, name: str, array: Any) -> None:
        """Makes an array an input. Every frame sees what it holds then, and never writes it.

        Kernels read it in place if it is contiguous, of the input's type and on their own device. Otherwise each frame
        copies it. A new shape or type compiles the plugin again.
        """
        if isinstance(array, str | os.PathLike):
            raise Error(f'bind takes an array; give a file to the constructor, as inputs={{"{name}": path}}')
        found = borrow(array)
        self._native.bind(name, plugin_input(name, found))
        self._inputs[name] = found

    def step(self, frames: int = 1, *, stream: Any = None) -> None:
        """Runs frames, and waits for them. From then on the plugin does not play by itself in a viewer.

        It first waits for your work on its inputs and buffers: on the current streams of PyTorch, CuPy and Warp, and on
        `stream`.
        """
        left = _checks.whole("frames", frames, bits=64)
        streams = self._streams_in_use()
        if stream is not None:
            streams.add(stream_handle(stream))
        for each in streams:
            self._native.step(0, each)
        batch = 1
        while left != 0:
            count, start = min(left, batch), time.monotonic()
            self._native.step(count, 0)
            left -= count
            batch *= 2 if time.monotonic() - start < _BATCH_S / 2 else 1

    def show(self) -> View:
        """Shows its screen and controls in the current viewer. It plays by itself, unless you have stepped it."""
        return current_viewer().show(self)

    def play(self) -> None:
        """Has it play by itself again whenever it is in a viewer."""
        self._native.play()

    def reset(self) -> None:
        """Goes back to the first frame, with the buffers as they began. The parameters stay."""
        self._native.reset()

    def read(self, buffer: str = "screen") -> NDArray[Any]:
        """Returns a copy of a buffer's stored values, as a NumPy array."""
        return to_numpy(self._native.read(buffer))

    def picture(self) -> Pixels:
        """Returns the screen as it is shown, with any geometry, as a (height, width, 4) uint8 array."""
        return to_numpy(self._native.picture())

    def load_preset(self, file: FilePath) -> list[str]:
        """Sets the parameters from a preset, or from a picture that `easel render` saved. Returns warnings."""
        return self._native.load_preset(file)

    def save_state(self, file: FilePath) -> None:
        """Saves every buffer, variable and parameter as an .npz file, which appears whole or not at all."""
        self.step(0)
        self._native.save_state(file)

    def load_state(self, file: FilePath) -> list[str]:
        """Goes on from such a file, with the same bits as a run that never stopped. Returns warnings."""
        self.step(0)
        return self._native.load_state(file)

    def reload(self, source: str | None = None) -> None:
        """Compiles its files again, or new `source`. If that fails it raises, and the last version goes on."""
        if source is None:
            self._native.reload()
        else:
            self._native.reload_source(source)

    def __repr__(self) -> str:
        return f"<Plugin {self.name!r} on {self.device_name}>"

    def _streams_in_use(self) -> set[int]:
        inputs = self._inputs.values()
        devices = {array.device for array in inputs} | {self._cuda_device}
        streams = {stream for device in devices if device is not None for stream in current_streams(device)}
        # An array that only has the CUDA array interface names its stream there.
        named = (borrow(array.owner).stream for array in inputs if array.is_on_gpu and array.device is None)
        return streams | {stream for stream in named if stream}


def _listed(given: FilePath | Iterable[FilePath]) -> list[str]:
    return [os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]
