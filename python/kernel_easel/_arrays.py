"""Finds where any library's array lies, and on which stream it may be read."""

import math
import sys
from functools import lru_cache
from typing import Any, NamedTuple

from . import _checks, _native
from ._native import Conversion, Error, Scalar

# What each type is read as.
_READINGS = {
    **{name: (scalar, Conversion.none) for name, scalar in Scalar.__members__.items()},
    "bool": (Scalar.uint8, Conversion.none),
    "bfloat16": (Scalar.float32, Conversion.from_bfloat16),
    "complex64": (Scalar.float32, Conversion.magnitude),
    "complex128": (Scalar.float64, Conversion.magnitude),
}
_DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_DLPACK_BOOL = 6
_DLPACK_HOSTS = (1, 3)  # Pageable and pinned.
_DLPACK_GPUS = (2, 13)  # CUDA's device and managed memory.
# CUDA's own handle for the default stream. DLPack and the CUDA array interface forbid 0.
DEFAULT_STREAM = 1


class Array(NamedTuple):
    address: int
    shape: tuple[int, ...]
    strides_bytes: tuple[int, ...]
    dtype: str
    is_on_gpu: bool
    # The producer's own. If that is not known, the default stream follows its work so far, but not the other way round.
    stream: int | None
    owner: object
    device: int | None = None  # The GPU, where the producer says.


def borrow(array: Any, stream: Any = None) -> Array:
    """`stream` is the one that the array is being computed on, if the user has said."""
    handle = None if stream is None else stream_handle(stream)
    torch = sys.modules.get("torch")
    numpy = sys.modules.get("numpy")
    try:
        if torch is not None and isinstance(array, torch.Tensor):
            return _from_torch(torch, array, handle)
        if hasattr(array, "__dlpack__") and not (numpy is not None and isinstance(array, numpy.ndarray)):
            return _from_dlpack(array, handle)
        if interface := getattr(array, "__cuda_array_interface__", None):
            return _from_cuda_interface(array, interface, handle)
        return _from_host(array, handle)
    except Error:
        raise
    except (RuntimeError, BufferError, TypeError, ValueError) as error:
        raise Error(f"this {type(array).__name__} cannot be read as an array: {error}") from error


def is_masked(array: Any) -> bool:
    """Whether NumPy has masked any of it. It is then borrowed as floats, with NaN there."""
    masking = sys.modules.get("numpy.ma")
    return masking is not None and isinstance(array, masking.MaskedArray) and bool(masking.is_masked(array))


def stream_handle(stream: Any) -> int:
    """Of a stream from PyTorch, Warp, CuPy or cuda.core, or of a number."""
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if type(handle) is not int or not 0 <= handle < 2**64:
        raise Error(f"stream must be a CUDA stream or its handle, and is {_checks.described(stream)}")
    return handle or DEFAULT_STREAM


def current_streams(device: int) -> set[int]:
    """Where the libraries that are in use queue this thread's work for a device. None of them is started."""
    streams = set()
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        streams.add(torch.cuda.current_stream(device).cuda_stream)
    if cupy := sys.modules.get("cupy"):
        streams.add(cupy.cuda.get_current_stream(device).ptr)
    # The default stream waits for Warp's.
    return streams - {0}


def view_of(
    shape: tuple[int, ...],
    strides_bytes: tuple[int, ...],
    dtype: str,
    is_on_gpu: bool,
    axes: tuple[int | None, int | None, int, int | None],
    is_normalized: bool,
) -> _native.View:
    """`axes` says which of the array's are the depth, the height, the width and the channels."""
    if dtype not in _READINGS:
        raise Error(f"its type is {dtype}; convert it to one of {', '.join(_READINGS)}")
    if math.prod(shape) >= 2**31:
        raise Error(f"its shape {shape} has more than {2**31 - 1} numbers; take a part of it")
    scalar, conversion = _READINGS[dtype]
    sides = [1 if axis is None else shape[axis] for axis in axes]
    steps = [0 if axis is None else strides_bytes[axis] for axis in axes]
    dimensions = 3 - axes[:3].count(None)
    return _native.View(sides, steps, dimensions, scalar, is_normalized, conversion, is_on_gpu)


def _from_torch(torch: Any, tensor: Any, stream: int | None) -> Array:
    # Its DLPack refuses gradients, conjugates and other devices than the current one, and makes an event for each call.
    is_on_gpu = tensor.is_cuda and not torch.version.hip
    if not (is_on_gpu or tensor.is_cpu):
        raise Error(f"the tensor is on {tensor.device}, and not on CUDA or the CPU; move it with .cpu()")
    if tensor.layout is not torch.strided:
        raise Error(f"the tensor's layout is {tensor.layout}; make it a plain one with .to_dense()")
    if tensor.is_neg():
        tensor = tensor.resolve_neg()
    device = tensor.get_device() if is_on_gpu else None
    if stream is None and is_on_gpu:
        stream = torch._C._cuda_getCurrentRawStream(device)
    elif stream is None and torch.cuda.is_initialized() and tensor.is_pinned():
        stream = stream_handle(torch.cuda.current_stream())
    dtype, strides_bytes = _torch_elements(tensor.dtype, tensor.stride())
    return Array(tensor.data_ptr(), tuple(tensor.shape), strides_bytes, dtype, is_on_gpu, stream, tensor, device)


@lru_cache(maxsize=256)
def _torch_elements(dtype: Any, strides: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    return str(dtype).removeprefix("torch."), tuple(stride * dtype.itemsize for stride in strides)


def _own_stream(array: Any, device: int) -> int | None:
    """DLPack has no way to ask for it."""
    if (cupy := sys.modules.get("cupy")) and isinstance(array, cupy.ndarray):
        return stream_handle(cupy.cuda.get_current_stream(device))
    if (warp := sys.modules.get("warp")) and isinstance(array, warp.array):
        return stream_handle(array.device.stream)
    return None


def _from_dlpack(array: Any, stream: int | None) -> Array:
    kind, device = array.__dlpack_device__()
    is_on_gpu = kind in _DLPACK_GPUS
    if not is_on_gpu and kind not in _DLPACK_HOSTS:
        raise Error(f"the array is on DLPack's device type {int(kind)}, and not on CUDA or the CPU; copy it to either")
    if is_on_gpu:
        stream = stream or _own_stream(array, device)
    request = {"stream": stream or DEFAULT_STREAM} if is_on_gpu else {}
    try:
        capsule = array.__dlpack__(**request)
    except BufferError:
        # Only the versioned capsule can say that an array is read-only, and older producers do not take the argument.
        capsule = array.__dlpack__(**request, max_version=(1, 0))
    tensor = _native.Tensor(capsule)
    address, shape, strides, (code, bits, lanes) = tensor.fields()
    # CuPy divides a negative stride by the item's size as if it had no sign, which only 64-bit arithmetic undoes.
    strides_bytes = tuple([(stride * bits * lanes // 8 + 2**63) % 2**64 - 2**63 for stride in strides])
    if lanes > 1:
        shape, strides_bytes = (*shape, lanes), (*strides_bytes, bits // 8)
    dtype = "bool" if code == _DLPACK_BOOL else f"{_DLPACK_KINDS.get(code, 'another float')}{bits}"
    return Array(address, shape, strides_bytes, dtype, is_on_gpu, stream, tensor, device if is_on_gpu else None)


def _from_cuda_interface(array: Any, interface: dict[str, Any], stream: int | None) -> Array:
    import numpy

    if interface.get("mask") is not None:
        raise Error("the array has a mask; fill it in first")
    dtype = numpy.dtype(interface["typestr"])
    shape = tuple(interface["shape"])
    packed = [dtype.itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    strides_bytes = tuple(interface.get("strides") or packed)
    name = dtype.name if dtype.isnative else f"big-endian {dtype.name}"
    return Array(interface["data"][0], shape, strides_bytes, name, True, stream or interface.get("stream"), array)


def _from_host(array: Any, stream: int | None) -> Array:
    import numpy

    found = numpy.asarray(array)
    if found.dtype.kind in "OUS":
        raise Error(
            f"{_checks.described(array)} is no array of numbers; give one that has DLPack, "
            "__cuda_array_interface__ or a buffer"
        )
    if is_masked(array):
        found = numpy.where(array.mask, numpy.nan, found)
    if not (found.dtype.isnative and found.flags.aligned):
        found = found.astype(found.dtype.newbyteorder("="))
    address = found.__array_interface__["data"][0]
    return Array(address, found.shape, found.strides, found.dtype.name, False, stream, found)
