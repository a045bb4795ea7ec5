"""Amounts of chips in a spot, which are exact decimals."""

from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from abstractions.support.checks import is_number, quote
from abstractions.support.errors import InputError

MAX_CHIPS = 10**9
PLACES = 6  # decimal places

Chips: TypeAlias = Fraction | int  # exact, so that a stack is met and not missed by rounding


def amount(name: str, value: Any, *, or_zero: bool = False) -> float:
    """A checked amount, as an int if it is whole. The rounding error of 0.1 + 0.2 is removed."""
    if is_number(value, 0, MAX_CHIPS):
        rounded = round(float(value), PLACES)
        if abs(rounded - value) <= 1e-9 + 1e-15 * value and (rounded or or_zero):
            return int(rounded) if rounded.is_integer() else rounded
    raise InputError(
        f"{name} must be a number of chips {'from' if or_zero else 'above'} 0 and up to {MAX_CHIPS:,}, with "
        f"at most {PLACES} decimal places, not {quote(value)}."
    )


def exact(number: float | Fraction) -> Fraction:
    """The decimal that a float prints as: 1/10 for 0.1."""
    return Fraction(str(number))


def spelled(number: float | Fraction) -> str:
    """Such as `20` or `1.8`: no exponent, and no trailing zeros."""
    ratio = exact(number)
    return f"{Decimal(ratio.numerator) / ratio.denominator:f}"


def finest_place(*amounts: float) -> float:
    """The last decimal place that any of the amounts uses, such as 0.1 for 5.5 and 97. It is at most 1."""
    places = max(len(spelled(each).partition(".")[2]) for each in amounts)
    return 1 / 10**places if places else 1


def require_multiple(name: str, value: float | Fraction, chip: float) -> None:
    if exact(value) % exact(chip):
        raise InputError(
            f"{name} {spelled(value)} is no multiple of chip = {spelled(chip)}. "
            "Round it, or set a smaller chip."
        )
