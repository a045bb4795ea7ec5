"""The house's cut of each pot."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from abstractions.support.checks import chips, is_number, quote, require_keys
from abstractions.support.errors import InputError, place


@dataclass(frozen=True)
class Rake:
    """The house takes min(rate x matched pot, cap) when the hand ends, at a fold too.

    Attributes:
        rate: a share of the pot, given as 0.05 or "5%".
        cap: the most that is taken, in chips. None is no limit.
    """

    rate: float
    cap: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "rate", _rate(self.rate))
        if self.cap is not None:
            object.__setattr__(self, "cap", chips("cap", self.cap, or_zero=True))


def checked_rake(given: Any) -> Rake | None:
    """A `Rake` from a table of its fields or from a rate alone. One that takes nothing becomes None."""
    if given is None or given is False:
        return None
    with place("rake"):
        if isinstance(given, Mapping):
            table = {str(key).lower(): value for key, value in given.items()}
            require_keys(table, ("rate", "cap"), ("rate",), "It")
            given = Rake(**table)
        rake = given if isinstance(given, Rake) else Rake(given)
    return rake if rake.rate and rake.cap != 0 else None


def _rate(given: Any) -> float:
    rate = given
    if isinstance(given, str) and given.strip().endswith("%"):
        with suppress(ArithmeticError):
            rate = float(Decimal(given.strip()[:-1]) / 100)
    if not is_number(rate, 0, 1) or rate == 1:
        raise InputError(f'rate must be a share of the pot below 1, as in "5%" or 0.05, not {quote(given)}.')
    return abs(float(rate))
