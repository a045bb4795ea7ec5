"""How much of a range each hand meets and beats, to full relative precision.

It sweeps as `sweep` does. A hand that blocks nearly all of the range would keep only the rounding of that
subtraction, so it is summed pair by pair instead.
"""

from typing import Any

from abstractions.arrays import Floats, Ints
from abstractions.sweeps import NO_CARD, Sweep
from solver.kernels.jit import kernel, routine
from solver.kernels.sweep import add_hand, met_so_far

CARDS = NO_CARD + 2
LEAST_MET = 1e-3  # of the range, for a sweep to be trusted


def scratch_size(hands: int) -> int:
    return CARDS + hands


@routine
def _pair_by_pair(example: Any, hands: Any, reach: Floats, theirs: Ints) -> tuple[float, float]:
    met, won, one, two = 0.0, 0.0, example.card[0], example.card[1]
    for at in range(len(hands)):
        hand = hands[at]
        if hand.card[0] != one and hand.card[0] != two and hand.card[1] != one and hand.card[1] != two:
            amount = hand.weight * reach[theirs[hand.row]]
            met += amount
            won += amount * (int(example.level > hand.level) - int(example.level < hand.level))
    return met, won


@routine
def _sweep(scratch: Floats, examples: Any, hands: Any, reach: Floats, theirs: Ints) -> float:
    """The whole reach. It leaves the same by card, then each example's weaker plus weaker or equal."""
    scratch[:CARDS] = 0.0
    whole, first, added = 0.0, 0, 0
    while first < len(examples):
        level, stop = examples[first].level, first
        while added < len(hands) and hands[added].level < level:
            whole += add_hand(scratch, reach[theirs[hands[added].row]], hands[added])
            added += 1
        while stop < len(examples) and examples[stop].level == level:
            scratch[CARDS + stop] = met_so_far(scratch, whole, examples[stop])
            stop += 1
        while added < len(hands) and hands[added].level == level:
            whole += add_hand(scratch, reach[theirs[hands[added].row]], hands[added])
            added += 1
        for at in range(first, stop):
            scratch[CARDS + at] += met_so_far(scratch, whole, examples[at])
        first = stop
    for at in range(added, len(hands)):
        whole += add_hand(scratch, reach[theirs[hands[at].row]], hands[at])
    return whole


@kernel
def meet(
    first: int, stop: int, scratch: Floats, sweep: Sweep, player: int, rows: Any, reaches: Floats, out: Floats
) -> None:
    """Adds the probability of meeting each range to `out[0]`, and of winning less losing to `out[1]`.

    `reaches` has shape (ranges, the opponent's rows) and `out` (2, ranges, the player's rows). `rows` has for
    each player the row of each class of the boards `first:stop`, counted through.
    """
    mine, theirs = rows[player], rows[1 - player]
    for number in range(first, stop):
        examples = sweep.examples[sweep.edges[number, 0] : sweep.edges[number + 1, 0]]
        hands = sweep.hands[sweep.edges[number, 1] : sweep.edges[number + 1, 1]]
        for column in range(len(reaches)):
            reach = reaches[column]
            whole = _sweep(scratch, examples, hands, reach, theirs)
            for at in range(len(examples)):
                example = examples[at]
                met = met_so_far(scratch, whole, example)  # which took out the twin twice
                won = scratch[CARDS + at] - met
                met += example.twin_weight * reach[theirs[example.twin]]
                if met < LEAST_MET * whole:
                    met, won = _pair_by_pair(example, hands, reach, theirs)
                out[0, column, mine[example.row]] += example.weight * met
                out[1, column, mine[example.row]] += example.weight * won
        classes = sweep.boards[number].classes
        mine, theirs = mine[classes[player] :], theirs[classes[1 - player] :]
