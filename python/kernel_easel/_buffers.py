"""A plugin's memory, as other libraries take it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from ._arrays import borrow
from ._native import Error

if TYPE_CHECKING:
    import numpy
    from numpy.typing import DTypeLike, NDArray

Pixels: TypeAlias = "NDArray[numpy.uint8]"


def to_numpy(lent: Any) -> NDArray[Any]:
    import numpy

    return numpy.asarray(lent)


class Buffer:
    """A plugin's screen, buffer or input, in the memory that its kernels use.

    Give it to `torch.from_dlpack`, `cupy.from_dlpack`, `numpy.from_dlpack` on the CPU, or `imshow`. Nothing is copied,
    and the memory stays valid for as long as you hold it or an array made from it. The next frame may move the buffer
    elsewhere, so take it from `Plugin.buffers` again after each step.
    """

    def __init__(self, name: str, lent: Any, is_writable: bool) -> None:
        self._name = name
        self._lent = lent
        self._is_writable = is_writable
        self._array = borrow(lent)

    @property
    def shape(self) -> tuple[int, ...]:
        """(W,), (H, W) or (D, H, W), followed by the channels if there are several."""
        return self._array.shape

    @property
    def dtype(self) -> numpy.dtype[Any]:
        import numpy

        return numpy.dtype(self._array.dtype)

    def __dlpack__(self, **request: Any) -> Any:
        # The plugin's work is done when `step` returns, so any stream may go ahead.
        return self._lent.__dlpack__(**request)

    def __dlpack_device__(self) -> tuple[int, int]:
        kind, device = self._lent.__dlpack_device__()
        return kind, device

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self._array.is_on_gpu:
            raise AttributeError("__cuda_array_interface__")
        data = (self._array.address, not self._is_writable)
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "data": data, "stream": None}

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self._array.is_on_gpu:
            raise Error(f'"{self._name}" is on a GPU; Plugin.read("{self._name}") copies it into a NumPy array')
        own = to_numpy(self._lent)
        return own.astype(dtype or own.dtype, copy=bool(copy))

    def __repr__(self) -> str:
        place = "a GPU" if self._array.is_on_gpu else "the host"
        return f"<Buffer {self._name!r}: {self.shape} of {self._array.dtype}, on {place}>"
