"""The payoff products by sorted sweeps, with a leaf in each lane.

Going up the order of the showdown, it sums the opponent's reach in all and by card. The reach that a hand can
meet so far is the whole sum less those of its own cards. A fold pays on all of it, and a showdown on
weaker - stronger = weaker + (weaker or equal) - all.
"""

from typing import Any

from numpy import uintp as unsigned  # an index that needs no check for being negative

from abstractions.poker.betting.tree import Ending
from abstractions.poker.sorted_hands import NO_CARD, SortedHands
from abstractions.support.arrays import Floats
from solver.kernels.jit import inline, kernel, modes, routine
from solver.kernels.simd.grids import Grid, grid
from solver.kernels.simd.lanes import WIDTH, Lanes, repeat, where

SHOWDOWN = int(Ending.SHOWDOWN)
GATHER, SCATTER = modes(2)
TILE = 128  # classes to transpose at a time, which fit the first cache

# The scratch array holds these registers, then the opponent's reach and the player's gain by class.
CHIPS, KIND, BY_CARD = 0, 1, 2
REACH = BY_CARD + NO_CARD + 2


def scratch_size(classes: int) -> int:
    """For a board where the two players have so many `classes` together."""
    return WIDTH * (REACH + classes)


@inline
def add_hand(by_card: Grid, reach: Lanes, hand: Any) -> Lanes:
    amount = hand.weight * reach
    by_card[hand.card[0]] += amount
    by_card[hand.card[1]] += amount
    return amount


@inline
def met_so_far(by_card: Grid, whole: Lanes, example: Any) -> Lanes:
    return whole - by_card[example.card[0]] - by_card[example.card[1]]


@inline
def climb(by_card: Grid, reach: Grid, gain: Grid, whole: Lanes, examples: Any, hands: Any) -> Lanes:
    """Adds all `hands` to `whole` and `by_card`. A class's `gain` is its weaker plus weaker or equal."""
    first, added, one = unsigned(0), unsigned(0), unsigned(1)
    last_example, last_hand = unsigned(len(examples)), unsigned(len(hands))
    while first < last_example:
        level, stop = examples[first].level, first
        while added < last_hand and hands[added].level < level:
            whole += add_hand(by_card, reach[hands[added].row], hands[added])
            added += one
        tied = added < last_hand and hands[added].level == level
        while stop < last_example and examples[stop].level == level:
            weaker = met_so_far(by_card, whole, examples[stop])
            gain[examples[stop].row] = weaker if tied else weaker + weaker
            stop += one
        if tied:
            while added < last_hand and hands[added].level == level:
                whole += add_hand(by_card, reach[hands[added].row], hands[added])
                added += one
            while first < stop:
                gain[examples[first].row] += met_so_far(by_card, whole, examples[first])
                first += one
        first = stop
    for at in range(added, last_hand):
        whole += add_hand(by_card, reach[hands[at].row], hands[at])
    return whole


@routine
def _sweep(scratch: Floats, examples: Any, hands: Any, masses: Floats, theirs: int) -> None:
    """From the reach in `scratch` to the gain."""
    head, by_card = grid(scratch, 0, 1), grid(scratch, BY_CARD, 1)
    reach, gain = grid(scratch, REACH, 1), grid(scratch, REACH + theirs, 1)
    scratch[WIDTH * BY_CARD : WIDTH * REACH] = 0.0
    whole = climb(by_card, reach, gain, repeat(0.0), examples, hands)
    for at in range(len(examples)):
        example = examples[at]
        every = met_so_far(by_card, whole, example)  # which took out the twin twice
        won = where(head[KIND] > 0.0, gain[example.row] - every, every + example.weight * reach[example.twin])
        gain[example.row] = masses[example.row] * head[CHIPS] * won


@routine
def _transpose(
    lanes: Floats,
    vector: Floats,
    lists: SortedHands,
    board: Any,
    player: int,
    items: tuple[int, int],
    way: int,
) -> None:
    """Moves a player's numbers at some (leaf, line) `items` between its sequences and a lane each."""
    classes, lines = board.classes[player], board.lines
    for top in range(0, classes, TILE):
        count = min(TILE, classes - top)
        for item in range(items[0], items[1]):
            slot = lists.leaves[board.first_leaf + item // lines].slot[player]
            start = board.start[player] + (slot * classes + top) * lines + item % lines
            here, there = lanes[top * WIDTH + item - items[0] :], vector[start:]
            if way == GATHER:
                for i in range(count):
                    here[i * WIDTH] = there[unsigned(i * lines)]
            else:
                for i in range(count):
                    there[unsigned(i * lines)] += here[i * WIDTH]


@kernel
def utility(
    first: int, stop: int, scratch: Floats, lists: SortedHands, player: int, plan: Floats, out: Floats
) -> None:
    """What each of `player`'s sequences wins at once against `plan`: A y, or -Aᵀ x for player 2."""
    for number in range(first, stop):
        board, edges = lists.boards[number], lists.edges
        examples = lists.examples[edges[number, 0] : edges[number + 1, 0]]
        hands, theirs = lists.hands[edges[number, 1] : edges[number + 1, 1]], board.classes[1 - player]
        out[board.start[player] : board.stop[player]] = 0.0
        count = (board.stop_leaf - board.first_leaf) * board.lines
        for item in range(0, count, WIDTH):
            items = item, min(item + WIDTH, count)
            for lane in range(items[1] - item):
                leaf = lists.leaves[board.first_leaf + (item + lane) // board.lines]
                chips = lists.chips[leaf.chips + (item + lane) % board.lines]
                scratch[WIDTH * CHIPS + lane] = -chips if player and leaf.kind != SHOWDOWN else chips
                scratch[WIDTH * KIND + lane] = leaf.kind
            _transpose(scratch[WIDTH * REACH :], plan, lists, board, 1 - player, items, GATHER)
            _sweep(scratch, examples, hands, lists.masses[edges[number, 0] :], theirs)
            _transpose(scratch[WIDTH * (REACH + theirs) :], out, lists, board, player, items, SCATTER)
