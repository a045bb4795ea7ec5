"""Checks of the numbers and lists that describe a game or a solve."""

import math
import reprlib
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from abstractions.support.errors import InputError, unknown

CHIPS = (1e-6, 1e9)


def quote(value: object) -> str:
    """A user's value for a message, cut short."""
    return repr(value[:60]) if isinstance(value, str) else reprlib.repr(value)


def is_number(value: Any, least: float, most: float) -> bool:
    """Whether `value` is a real number from `least` to `most`. A bool is not."""
    return isinstance(value, Real) and not isinstance(value, bool) and least <= value <= most  # type: ignore[operator]


def is_list(value: object) -> bool:
    return isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def whole(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int, if it is a whole number from `least` to `most`. Otherwise it is refused."""
    if not is_number(value, least, most) or value != int(value):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {quote(value)}.")
    return int(value)


def require_positive(name: str, value: float | None) -> None:
    """Refuses a setting that is neither None nor a finite number above zero."""
    if value is not None and not (isinstance(value, Real) and 0 < value < math.inf):
        raise InputError(f"The {name} must be a finite number above zero, not {value!r}.")


def require_whole(name: str, value: int | None, least: int, most: float) -> None:
    """Refuses a setting that is neither None nor an integer from `least` to `most`."""
    if value is not None and not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"The {name} must be a whole number {span}, not {value!r}.")


def chips(name: str, value: Any, *, or_zero: bool = False) -> float:
    """`value` as a float, if it is an amount of chips within `CHIPS`. Otherwise it is refused."""
    least, most = CHIPS
    if not (is_number(value, least, most) or (or_zero and is_number(value, 0, 0))):
        raise InputError(
            f"{name} must be a positive number of chips ({least:g} to {most:g}){' or 0' * or_zero}, "
            f"not {quote(value)}."
        )
    return abs(float(value))


def listed(name: str, value: Any, count: int, what: str) -> tuple[Any, ...]:
    """`value` as a tuple, if it has `count` entries: one for each `what`, such as a round or a seat."""
    if not is_list(value) or len(value) != count:
        raise InputError(f"{name} must list one number for each {what}, {count} in all, not {quote(value)}.")
    return tuple(value)


def require_keys(given: Iterable[Any], known: Collection[str], needed: Iterable[str], what: str) -> None:
    """Refuses a table with a key that is not `known`, or without one that is `needed`."""
    keys = [str(key) for key in given]
    for key in keys:
        if key not in known:
            raise unknown("key", key, known)
    if missing := [key for key in needed if key not in keys]:
        raise InputError(f"{what} must also give {', '.join(missing)}.")
