"""Turns arguments into what the library takes, or says what would work."""

import enum
import operator
from typing import Any, TypeVar

from ._native import Error

Choice = TypeVar("Choice", bound=enum.Enum)


def named(kind: type[Choice], argument: str, name: str) -> Choice:
    if not isinstance(name, str) or name not in kind.__members__:
        raise Error(f"{argument} cannot be {name!r}; it is one of {', '.join(kind.__members__)}")
    return kind[name]


def number(argument: str, value: Any) -> float:
    """Also of a tensor with one element, which waits for its device."""
    if type(value) is float:
        return value
    try:
        # float() would read text, and PyTorch warns of it for a tensor that needs gradients.
        return float(+(value.item() if hasattr(value, "item") else value))
    except (TypeError, ValueError, RuntimeError, OverflowError):
        raise Error(f"{argument} must be one real number, and is {described(value)}") from None


def numbers(argument: str, values: Any, count: int) -> tuple[float, ...]:
    try:
        found = tuple([number(argument, value) for value in values])
    except (TypeError, Error):
        found = ()
    if len(found) != count:
        raise Error(f"{argument} must be {count} numbers, and is {described(values)}")
    return found


def whole(argument: str, value: Any, bits: int = 32) -> int:
    try:
        found = operator.index(value)
    except TypeError:
        raise Error(f"{argument} must be a whole number, and is {described(value)}") from None
    if abs(found) >= 2 ** (bits - 1):
        raise Error(f"{argument} cannot be {found}; it must be within {2 ** (bits - 1) - 1} of zero")
    return found


def size(value: Any) -> tuple[int, int]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise Error(f"size must be (width, height), and is {described(value)}")
    return whole("the width", value[0]), whole("the height", value[1])


def described(value: Any) -> str:
    if hasattr(value, "shape"):
        return f"an array of shape {tuple(value.shape)}"
    text = repr(value)
    return text if len(text) <= 60 else f"a {type(value).__name__}"
