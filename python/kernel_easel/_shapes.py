"""Reads an array's shape as pictures, as geometry, or as a plugin's input."""

from functools import lru_cache
from typing import Any

from . import _checks, _native
from ._arrays import Array, borrow, view_of
from ._native import Colormap, Error, Tonemap

_COLOR_SIDES = (1, 3, 4)
_MOST_CHANNELS = 4
_LEADING_LETTERS = "fgijklmn"
# A volume is best met in its middle.
_DEPTH_LETTERS = "dz"


def guessed_axes(shape: tuple[int, ...], is_batch: bool = False) -> str:
    if not shape:
        raise Error("it is a single number, which easel.plot or easel.text can show")
    own = "hw"[-len(shape) :]
    if len(shape) >= 3 and shape[-1] in _COLOR_SIDES:
        own = "hwc"
    elif len(shape) >= 3 + is_batch and shape[-3] in _COLOR_SIDES:
        own = "chw"
    leading = len(shape) - len(own)
    if leading > len(_LEADING_LETTERS):
        raise Error(f"it has {len(shape)} axes; name them with axes=, or join some with reshape")
    return _LEADING_LETTERS[len(_LEADING_LETTERS) - leading :] + own


def checked_axes(shape: tuple[int, ...], axes: str) -> str:
    letters = axes.lower()
    if len(letters) != len(shape):
        raise Error(
            f'axes="{axes}" names {len(axes)} axes, and its shape {shape} has {len(shape)}; '
            f'give a letter for each, as in "{guessed_axes(shape)}"'
        )
    if not letters.isalpha() or len(set(letters)) < len(letters) or "w" not in letters:
        raise Error(
            f'axes cannot be "{axes}"; it takes w for the width, h for the height, c for the channels, '
            "and another letter for each other axis"
        )
    return letters


def range_of_masked(array: Any, axes: str | None, tile: bool) -> tuple[float, float] | None:
    """The default range of its own type, where that differs from the range of the floats that it is shown as."""
    sides = dict(zip(_axes_of(array.shape, axes, tile), array.shape, strict=True))
    is_color = 1 < sides.get("c", 1) <= _MOST_CHANNELS
    if top := {"bool": 1, "uint8": 255, "uint16": 65535 * is_color}.get(array.dtype.name):
        return 0, top
    if is_color and array.dtype.kind in "iu" and array.count() and array.min() < array.max():
        return float(array.min()), float(array.max())
    return None


def _axes_of(shape: tuple[int, ...], axes: str | None, tile: bool) -> str:
    return guessed_axes(shape, is_batch=tile) if axes is None else checked_axes(shape, axes)


@lru_cache(maxsize=256)
def prepared_picture(
    shape: tuple[int, ...],
    strides_bytes: tuple[int, ...],
    dtype: str,
    is_on_gpu: bool,
    axes: str | None,
    tile: bool,
    colormap: str,
    ends: tuple[float, ...] | None,
    tonemap: str,
    flip: bool,
    log: bool,
    labels: tuple[str, str, str],
    extent: tuple[float, ...] | None,
) -> tuple[_native.PreparedPicture, str]:
    """Returns the axes too."""
    letters = _axes_of(shape, axes, tile)
    if 0 in shape:
        raise Error(f"its shape {shape} is empty")
    if ends is not None and ends[0] == ends[1]:
        raise Error(f"its range cannot be {ends}; give two different ends, or none")
    if extent is not None and (extent[0] == extent[1] or extent[2] == extent[3]):
        raise Error(f"its extent cannot be {extent}; each axis needs two different ends")
    place = {letter: axis for axis, letter in enumerate(letters)}
    channels = place.pop("c") if "c" in place and shape[place["c"]] <= _MOST_CHANNELS else None
    is_color = channels is not None and shape[channels] > 1
    is_normalized = dtype == "uint8" or (dtype == "uint16" and is_color)
    own = (None, place.pop("h", None), place.pop("w"), channels)
    first = view_of(shape, strides_bytes, dtype, is_on_gpu, own, is_normalized)
    batch = [
        (letter, shape[axis], strides_bytes[axis], shape[axis] // 2 if letter in _DEPTH_LETTERS else 0)
        for letter, axis in place.items()
        if shape[axis] > 1
    ]
    caption = f"{shape} {'guessed ' if axes is None else ''}as {letters}" if len(shape) > 2 else ""
    picture = _native.PreparedPicture(
        first,
        batch,
        tile,
        _checks.named(Colormap, "colormap", "grey" if colormap == "gray" else colormap),
        ends or ((0, 1) if dtype == "bool" and not log else (0, 0)),
        _checks.named(Tonemap, "tonemap", tonemap),
        flip,
        caption,
        log,
        labels,
        extent or (0, 0, 0, 0),
    )
    return picture, letters


def vertices(what: str, given: Any, stream: Any, dimensions: int) -> tuple[_native.View, Array]:
    """The positions or the colours of points, which have one dimension, or of a mesh, which has two."""
    array = borrow(given, stream)
    if array.dtype == "float64" and not array.is_on_gpu:
        import numpy

        array = borrow(numpy.asarray(given, numpy.float32))
    if len(array.shape) != dimensions + 1 or array.shape[-1] not in (3, 4):
        sides = "N" if dimensions == 1 else "H, W"
        raise Error(f"the {what} have the shape {array.shape}; it must be ({sides}, 3) or ({sides}, 4)")
    types = ("float32", "bfloat16") + (("float16", "uint8") if what == "colours" else ())
    if array.dtype not in types:
        raise Error(f"the {what} are {array.dtype}; convert them to one of {', '.join(types)}")
    axes = (None, None, 0, 1) if dimensions == 1 else (None, 0, 1, 2)
    view = view_of(array.shape, array.strides_bytes, array.dtype, array.is_on_gpu, axes, array.dtype == "uint8")
    return view.at(array.address, None), array


def plugin_input(name: str, array: Array) -> _native.View:
    """As for a .npy file, the last of three or four axes is the channels if it is short enough. It holds the array."""
    shape, strides_bytes, dtype = array.shape, array.strides_bytes, array.dtype
    has_channels = len(shape) >= 3 and shape[-1] <= _MOST_CHANNELS
    dimensions = len(shape) - has_channels
    try:
        if not 1 <= dimensions <= 3 or 0 in shape:
            raise Error(f"its shape is {shape}; it must be (W,), (H, W) or (D, H, W), and may end in 1 to 4 channels")
        if dtype.startswith("complex"):
            raise Error("it is complex; view it as real numbers with two channels, as torch.view_as_real does")
        axes = (
            0 if dimensions == 3 else None,
            dimensions - 2 if dimensions >= 2 else None,
            dimensions - 1,
            dimensions if has_channels else None,
        )
        view = view_of(shape, strides_bytes, dtype, array.is_on_gpu, axes, dtype in ("uint8", "uint16"))
    except Error as error:
        raise Error(f'"{name}" cannot take this array: {error}') from None
    return view.at(array.address, array.owner)
