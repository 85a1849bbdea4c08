"""The part of a Viewer that is its panel, its pointer and its keys."""

import abc
import numbers
import string
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, SupportsFloat, TypeVar, cast

from . import _checks, _native
from ._native import Error

Number = TypeVar("Number", bound=SupportsFloat)
Item = TypeVar("Item")

# In the order of their bits.
_KEYS = (*string.ascii_lowercase, "left", "right", "up", "down", "space")


class Pointer(NamedTuple):
    """Where the pointer is, in a picture's own elements, and which buttons are held.

    Over a tiled batch, `tile` is the index of that picture.
    """

    picture: str
    x: float
    y: float
    left: bool
    middle: bool
    right: bool
    tile: int = 0


class Orbit(NamedTuple):
    """A camera that looks at `target` from `distance` away, with y up. Angles are in degrees."""

    target: tuple[float, float, float] = (0, 0, 0)
    distance: float = 3
    yaw: float = 0
    pitch: float = 0
    fov: float = 45


class Controls(abc.ABC):
    def __init__(self) -> None:
        # For each label: the value that the program gave last, and the one that it got back.
        self._values: dict[tuple[str, str], tuple[Any, Any]] = {}

    @property
    @abc.abstractmethod
    def _native(self) -> _native.Viewer: ...

    def _exchange(self, kind: str, label: str, given: Item, exchange: Callable[[Item], Item]) -> Item:
        """A value that is the same as last time is only where the control started."""
        last_given, present = self._values.get((kind, label), (given, given))
        present = exchange(present if given == last_given else given)
        self._values[kind, label] = given, present
        return present

    def slider(self, label: str, value: Number, min: float, max: float, *, log: bool = False) -> Number:
        """Returns the slider's present value. The first call with a label adds it, at `value`.

        Call it whenever you need the value. Passing another `value` than last time moves the slider there. If `value`,
        `min` and `max` are all integers, so is the result.
        """
        subject = f'slider "{label}"'
        read: Callable[[str, Any], Any] = _checks.number
        exchange: Callable[[str, Any, Any, Any, bool], Any] = self._native.slider
        if all(isinstance(each, numbers.Integral) for each in (value, min, max)):
            read, exchange = _checks.whole, self._native.whole_slider
        ends = read(f"the min of {subject}", min), read(f"the max of {subject}", max)
        given = read(f"the value of {subject}", value)
        result = self._exchange(read.__name__, label, given, lambda now: exchange(label, now, *ends, bool(log)))
        return cast(Number, result)

    def checkbox(self, label: str, value: bool = False) -> bool:
        """Returns whether the box is ticked. The first call with a label adds it."""
        return self._exchange("checkbox", label, bool(value), lambda now: self._native.checkbox(label, now))

    def choice(self, label: str, value: Item, choices: Iterable[Item]) -> Item:
        """Returns the one of `choices` that is chosen from a list. The first call with a label adds it, at `value`."""
        items = list(choices)
        if value not in items:
            raise Error(f'choice "{label}" cannot start at {value!r}; its choices are {items}')
        names = [str(item) for item in items]

        def exchange(now: Item) -> Item:
            return items[self._native.choice(label, items.index(now if now in items else value), names)]

        return self._exchange("choice", label, value, exchange)

    def color(self, label: str, value: Sequence[float] = (1, 1, 1)) -> tuple[float, ...]:
        """Returns a colour's red, green and blue, from 0 to 1. The first call with a label adds it."""
        given = _checks.numbers(f'color "{label}"', value, 3)
        if not all(0 <= part <= 1 for part in given):
            raise Error(f'color "{label}" cannot be {given}; each part goes from 0 to 1')
        return self._exchange("color", label, given, lambda now: tuple(self._native.color(label, now)))

    def button(self, label: str) -> bool:
        """Returns whether the button has been pressed since the last call. The first call with a label adds it."""
        return self._native.button(label)

    def text(self, label: str, value: object) -> None:
        """Shows a line in the panel, which keeps the last value for each label."""
        self._native.text(label, f"{value:.6g}" if isinstance(value, float) else str(value))

    def log(self, line: object) -> None:
        """Adds a line to the Log tab."""
        self._native.log(str(line))

    def plot(self, label: str, value: Any, x: float | None = None, *, log: bool = False) -> None:
        """Adds a value to the panel's chart of that label, at `x` or else one step to the right of the last.

        An `x` that is less than the last starts the chart again. A GPU tensor is read with `.item()`, which waits.
        """
        at = None if x is None else _checks.number(f'the x of plot "{label}"', x)
        self._native.plot(label, _checks.number(f'the value of plot "{label}"', value), at, bool(log))

    def pointer(self) -> Pointer | None:
        """Returns the pointer, if it is over a picture. From then on the left button is yours, and the middle pans."""
        fields = self._native.pointer()
        return None if fields is None else Pointer(*fields)

    def keys(self) -> set[str]:
        """Returns the held keys, of "a" to "z", "left", "right", "up", "down" and "space"."""
        bits = self._native.keys()
        return {key for bit, key in enumerate(_KEYS) if bits >> bit & 1}

    def orbit(self) -> Orbit:
        """Returns the camera that the user turns. From then on a drag on a picture turns it."""
        (x, y, z), *rest = self._native.orbit()
        return Orbit((x, y, z), *rest)

    def set_orbit(self, orbit: Orbit) -> None:
        """Moves the camera, and its home."""
        self._native.set_orbit(_checks.numbers("the target", orbit[0], 3), *_checks.numbers("the orbit", orbit[1:], 4))
