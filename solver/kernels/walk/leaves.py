"""What the player wins at a group's leaves, with a leaf in each lane.

The sorted sweep is serial over hands, so a batch of leaves is transposed out of the strips, swept together,
and transposed back. A batch has a row for each class.
"""

from typing import Any

from numpy import uintp as unsigned  # an index that needs no check for being negative

from abstractions.poker.sorted_hands import NO_CARD
from solver.kernels.jit import inline, routine
from solver.kernels.payoffs.showdown import add_hand, climb, met_so_far
from solver.kernels.simd.transposes import add_transposed, evenly, listed, transpose
from solver.kernels.simd.vectors import LENGTH, Vector, View, any_above, filled, prefetch, view, wide_view
from solver.kernels.walk.tables import Numbers, PassSettings, Tables, Weights

BATCH = 2 * LENGTH  # leaves
CARDS = NO_CARD + 2


def scratch_size(widths: int) -> int:
    """The numbers that `settle` works in, where the two players' strips have these `widths` together."""
    return BATCH * (CARDS + widths)


@inline
def _fetch(upcoming: Any, row: int) -> None:
    """Starts to fetch the share of the `upcoming` weights that falls to one class in one batch.

    The leaves take nothing from main memory, so they hide the wait for what the decisions will need.
    """
    prefetch(upcoming[0], row)
    prefetch(upcoming[1], row)
    prefetch(upcoming[2], row)


@inline
def _upcoming(weights: Weights, board: Any, group: Any, player: int, batch: int, like: Numbers) -> Any:
    """Views with a row for each class: of the player's weights in this group, the opponent's in the next."""
    other, classes = 1 - player, board.classes[player]
    rows = classes * ((group.stop_leaf - group.first_leaf + BATCH - 1) // BATCH)
    mine, theirs = (
        (group.strips[player] - group.subgames) * board.width[player],
        (group.strips[other] - group.subgames) * board.width[other],
    )
    my_pitch, their_pitch = mine // rows + 1, theirs // rows + 1
    my_start = board.start[player] + group.stored[player] * board.width[player] + batch * classes * my_pitch
    their_start = (
        board.start[other] + group.stored[other] * board.width[other] + theirs + batch * classes * their_pitch
    )
    return (
        view(weights.regrets, my_start, my_pitch, like),
        view(weights.theirs, their_start, their_pitch, like),
        view(weights.average, their_start, their_pitch, like),
    )


@inline
def _pair_by_pair(example: Any, hands: Any, reach: View) -> tuple[Vector, Vector]:
    """The opponent's reach that a hand meets, and the reach beaten minus that lost to."""
    met, won, one, two = filled(reach, 0.0), filled(reach, 0.0), example.card[0], example.card[1]
    for at in range(len(hands)):
        hand = hands[at]
        if hand.card[0] != one and hand.card[0] != two and hand.card[1] != one and hand.card[1] != two:
            amount = hand.weight * reach[hand.row]
            met += amount
            won += amount * (int(example.level > hand.level) - int(example.level < hand.level))
    return met, won


@inline
def _sweep(batch: Any, chips: Any, lists: Any, showdown: bool, cancellation: float, upcoming: Any) -> None:
    """The gain of each class from the opponent's reach, in time proportional to the hands."""
    (by_card, reach, gain), (for_winning, flat), (examples, hands) = batch, chips, lists
    whole = filled(reach, 0.0)
    for card in range(CARDS):
        by_card[card] = whole
    if showdown:
        whole = climb(by_card, reach, gain, whole, examples, hands)
        for at in range(len(examples)):
            example = examples[at]
            _fetch(upcoming, at)
            every = met_so_far(by_card, whole, example)  # which took out the twin twice
            met = every + example.weight * reach[example.twin]
            gain[example.row] = for_winning * (gain[example.row] - every) + flat * met
    else:
        for at in range(len(hands)):
            whole += add_hand(by_card, reach[hands[at].row], hands[at])
        for at in range(len(examples)):
            example = examples[at]
            met = met_so_far(by_card, whole, example) + example.weight * reach[example.twin]
            gain[example.row] = flat * met
            _fetch(upcoming, at)
    for at in range(len(examples) if cancellation else 0):
        example = examples[at]
        met = met_so_far(by_card, whole, example) + example.weight * reach[example.twin]
        if any_above(whole * cancellation, met):
            met, won = _pair_by_pair(example, hands, reach)
            gain[example.row] = for_winning * won + flat * met


@inline
def _multiply(
    batch: Any, chips: Vector, matrix: Numbers, board: Any, player: int, scales: Any, upcoming: Any
) -> None:
    """Adds the gain of each class from a board's W or S, four classes at a time."""
    _, reach, gain = batch
    mine, theirs = board.classes[player], board.classes[1 - player]
    down, across = (1, mine) if player else (theirs, 1)
    for i in range(0, mine, 4):
        a = b = c = d = filled(reach, 0.0)
        for row in range(i, i + 4):
            _fetch(upcoming, row)
        for j in range(theirs):
            amount, entries = reach[j], matrix[i * down + j * across :]
            a += amount * entries[0]
            b += amount * entries[unsigned(down)]
            c += amount * entries[unsigned(2 * down)]
            d += amount * entries[unsigned(3 * down)]
        gain[i] += chips * (a * scales[i])
        gain[i + 1] += chips * (b * scales[i + 1])
        gain[i + 2] += chips * (c * scales[i + 2])
        gain[i + 3] += chips * (d * scales[i + 3])


@routine
def settle(
    values: Numbers,
    reaches: Numbers,
    scratch: Numbers,
    number: int,
    group: Any,
    tables: Tables,
    weights: Weights,
    settings: PassSettings,
) -> None:
    """Adds to the strips `values` what the leaves pay against the opponent's strips `reaches`."""
    board, player, mine, edges = tables.boards[number], settings.player, tables.mine, tables.edges
    width, their_width, classes = board.width[player], board.width[1 - player], board.classes[player]
    reach_at, gain_at = BATCH * CARDS, BATCH * (CARDS + their_width)
    reach, gain = wide_view(scratch, reach_at, BATCH, scratch), wide_view(scratch, gain_at, BATCH, scratch)
    batch = wide_view(scratch, 0, BATCH, scratch), reach, gain
    for first in range(group.first_leaf, group.stop_leaf, BATCH):
        lanes = min(BATCH, group.stop_leaf - first)
        for lane in range(0, BATCH, LENGTH):
            strips = listed(tables.theirs.leaf_strips, first + lane % lanes, their_width)
            for i in range(0, their_width, LENGTH):
                transpose(scratch, reach_at + i * BATCH + lane, evenly(BATCH), reaches, i, strips)
        for_winning = wide_view(mine.showdown_chips, first, 0, scratch)[0]
        flat, showdown = wide_view(mine.flat_chips, first, 0, scratch)[0], first < group.first_fold
        for i in range(0 if len(tables.matrices) else classes, width):
            gain[i] = 0.0
        upcoming = _upcoming(weights, board, group, player, (first - group.first_leaf) // BATCH, scratch)
        if len(tables.matrices):
            scales, size = (
                mine.inverse_masses[board.first_class[player] :],
                classes * board.classes[1 - player],
            )
            for kind in range(0 if any_above(flat * flat, 0.0) else 1, 2 if showdown else 1):
                matrix = tables.matrices[board.matrix + kind * size :]
                chips = for_winning * (1 - 2 * player) if kind else flat  # S is signed for player 0
                _multiply(batch, chips, matrix, board, player, scales, upcoming)
        else:
            examples = tables.examples[edges[number, 0] : edges[number + 1, 0]]
            hands = tables.hands[edges[number, 1] : edges[number + 1, 1]]
            _sweep(batch, (for_winning, flat), (examples, hands), showdown, settings.cancellation, upcoming)
        for lane in range(0, lanes, LENGTH):
            strips = listed(mine.leaf_strips, first + lane, width)
            for i in range(0, width, LENGTH):
                add_transposed(values, i, strips, scratch, gain_at + i * BATCH + lane, evenly(BATCH))
