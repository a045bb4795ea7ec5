"""What a best response is made from."""

from typing import NamedTuple

from abstractions.support.arrays import Floats


class SeatVectors(NamedTuple):
    """Vectors over the responder's sequences in one seat, while the opponent plays the exploited strategy."""

    values: Floats  # the counterfactual value of each sequence, with best play after it
    usual: Floats  # the exploited strategy's own action probabilities in this seat
    plan: Floats  # its realisation plan in this seat
