"""How much of a range each hand meets and beats, to full relative precision.

It uses the sorted sweep of `showdown`, which subtracts the hands that share a card. For a hand that blocks
nearly all of the range, only rounding would be left, so such a hand is summed pair by pair instead.
"""

from typing import Any, NamedTuple

from abstractions.poker.sorted_hands import NO_CARD, SortedHands
from abstractions.support.arrays import Floats, Ints, Records
from solver.kernels.jit import kernel, routine
from solver.kernels.payoffs.showdown import climb, met_so_far

CARDS = NO_CARD + 2
LEAST_MET = 1e-3  # of the range, for a sweep to be trusted


class Ancestry(NamedTuple):
    """Leads from a class of the last round back to the class that it was in `rounds` rounds earlier."""

    boards: Records  # these three as in the walk's tables
    my_parents: Ints
    their_parents: Ints
    rounds: int
    rows: Ints  # room for the answer on one board: shape (2, hands)


def scratch_size(hands: int) -> int:
    """For the reach by card, the opponent's by class, and the player's gain by class."""
    return CARDS + 2 * hands


@routine
def _pair_by_pair(example: Any, hands: Any, reach: Floats) -> tuple[float, float]:
    met, won, one, two = 0.0, 0.0, example.card[0], example.card[1]
    for at in range(len(hands)):
        hand = hands[at]
        if hand.card[0] != one and hand.card[0] != two and hand.card[1] != one and hand.card[1] != two:
            amount = hand.weight * reach[hand.row]
            met += amount
            won += amount * (int(example.level > hand.level) - int(example.level < hand.level))
    return met, won


@routine
def _trace_back(rows: Ints, ancestry: Ancestry, parents: Ints, number: int, player: int) -> None:
    """Fills `rows` with the earlier class of each of a player's classes on the board `number`."""
    for row in range(len(rows)):
        rows[row] = row
    for _ in range(ancestry.rounds):
        board = ancestry.boards[number]
        for row in range(len(rows)):
            rows[row] = parents[board.first_class[player] + rows[row]]
        number = board.parent


@kernel
def meet(
    first: int,
    stop: int,
    scratch: Floats,
    lists: SortedHands,
    player: int,
    ancestry: Ancestry,
    reaches: Floats,
    out: Floats,
) -> None:
    """Adds the probability of meeting each range to `out[0]`, and of winning less losing to `out[1]`.

    The boards `first:stop` are the runouts of one earlier board. `reaches` has shape (ranges, the opponent's
    classes on that board) and `out` (2, ranges, the player's).
    """
    mine, theirs = ancestry.rows[0], ancestry.rows[1]
    for number in range(first, stop):
        examples = lists.examples[lists.edges[number, 0] : lists.edges[number + 1, 0]]
        hands = lists.hands[lists.edges[number, 1] : lists.edges[number + 1, 1]]
        classes, masses = lists.boards[number].classes, lists.masses[lists.edges[number, 0] :]
        _trace_back(mine[: classes[player]], ancestry, ancestry.my_parents, number, player)
        _trace_back(theirs[: classes[1 - player]], ancestry, ancestry.their_parents, number, 1 - player)
        reach, gain = scratch[CARDS:], scratch[CARDS + classes[1 - player] :]
        for column in range(len(reaches)):
            for row in range(classes[1 - player]):
                reach[row] = reaches[column, theirs[row]]
            scratch[:CARDS] = 0.0
            whole = climb(scratch, reach, gain, 0.0, examples, hands)
            for at in range(len(examples)):
                example = examples[at]
                met = met_so_far(scratch, whole, example)  # which took out the twin twice
                won = gain[example.row] - met
                met += example.weight * reach[example.twin]
                if met < LEAST_MET * whole:
                    met, won = _pair_by_pair(example, hands, reach)
                out[0, column, mine[example.row]] += masses[example.row] * met
                out[1, column, mine[example.row]] += masses[example.row] * won
