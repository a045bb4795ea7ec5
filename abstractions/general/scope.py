"""Refuses games that do not have two players and a constant sum."""

from collections.abc import Callable

import numpy as np

from abstractions.support.arrays import Floats
from abstractions.support.errors import InputError

LARGEST_PAYOFF = 1e300  # leaves room for sums and differences
ROUNDING = 1e-5  # of a decimal written to six digits, with a margin


def require_two_players(count: int, evidence: str) -> None:
    """`evidence` says where the count comes from, such as `named on line 1`."""
    if count != 2:
        players = f"{count} player" + "s" * (count != 1)
        raise InputError(f"The game has {players} ({evidence}), and Saddle solves games of two.")


def require_constant_sum(
    first: Floats, second: Floats, where: Callable[[int], str], sizes: Floats | None = None
) -> None:
    """Refuses a game whose payoffs `first` and `second` do not have the same sum at every leaf.

    Whole numbers must agree as closely as doubles can. Others may have been rounded, by an amount that is
    small beside both the payoffs themselves and the spread of the game. Where a payoff is a sum of terms,
    `sizes` gives the sum of their magnitudes. `where` describes a leaf for the message.
    """
    sizes = np.abs(first) + np.abs(second) if sizes is None else sizes
    whole = (first == np.rint(first)) & (second == np.rint(second))
    slack = np.where(whole, 1e-15 * sizes, 1e-12 * sizes + ROUNDING * np.minimum(sizes, np.ptp(first)))
    sums = first + second
    high, low = int(np.argmax(sums - slack)), int(np.argmin(sums + slack))
    if sums[high] - slack[high] > sums[low] + slack[low]:
        one, other = (f"{sums[ending]:.15g} {where(ending)}" for ending in sorted((high, low)))
        raise InputError(
            f"The game is general-sum, and Saddle solves only zero-sum and constant-sum games: the payoffs "
            f"add up to {one}, but to {other}."
        )
