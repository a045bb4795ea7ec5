"""The payoff as lists of hands in the order of the showdown, so that a product costs O(hands) a leaf."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.poker import sequence_form
from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.betting.tree import Round
from abstractions.poker.cards.ranking import strengths
from abstractions.poker.chance.class_table import (
    ClassTable,
    counted_through,
    first_of_class,
    range_of,
    runs_of,
)
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.chance.deals import Deal, DealTree
from abstractions.support.arrays import Floats, Ints, Records, starts

NO_CARD = 52  # the second card of a one-card hand is this for the opponent, and one more for the player

# `row` is the hand's class. In a list of examples, which has one hand for each class, `twin` and `weight` are
# the opponent's class and weight of the same two cards.
HAND = np.dtype(
    [
        ("level", np.int16),
        ("card", np.uint8, 2),
        ("row", np.uint16),
        ("twin", np.uint16),
        ("weight", np.float64),
    ]
)


class SortedHands(NamedTuple):
    """What one player's payoffs are computed from.

    The lists of board k are `edges[k]:edges[k + 1]`, from the weakest hand up.
    """

    examples: Records  # of HAND: the player's
    hands: Records  # of HAND: the opponent's
    edges: Records  # with a column for each list
    masses: Floats  # of the player's classes, which are counted through like the examples
    boards: Records  # these three as in a `BlockPayoff`
    leaves: Records
    chips: Floats


def sorted_hands(
    rules: PokerRules, deals: DealTree, rounds: Sequence[Round], tables: Sequence[ClassTable]
) -> list[SortedHands]:
    """For each player. The classes must be exact, since one hand stands for each."""
    every, endings = [deal for level in deals.rounds for deal in level], sequence_form.endings(deals, rounds)
    live = np.array([deal.canonical_boards[0].board_hands.live.sum(axis=1) for deal in every])
    both = []
    for player in (0, 1):
        edges = np.column_stack([np.append(0, tables[player].starts), starts([0, *live[:, 1 - player]])])
        both.append(
            SortedHands(
                np.zeros(edges[-1, 0], HAND),
                np.zeros(edges[-1, 1], HAND),
                edges,
                tables[player].masses,
                *endings,
            )
        )
    for first, run in runs_of(deals):
        levels = _levels(rules, run)
        for player in (0, 1):
            ends = [lists.edges[[first + 1, first + 1 + len(run)]] for lists in both]
            examples = both[player].examples[slice(*ends[player][:, 0])]
            hands = both[1 - player].hands[slice(*ends[1 - player][:, 1])]
            _fill(rules, run, player, levels, examples, hands)
    return both


def _levels(rules: PokerRules, run: Sequence[Deal]) -> Ints:
    """Small numbers in the order of the showdown, or zeros before it: shape (deals, hands)."""
    if not run[0].showdown:
        return np.zeros((len(run), len(rules.deck.hands)), np.int16)
    levels = strengths(rules.deck, np.array([deal.board for deal in run], np.int64), rules.ranking)
    return levels if levels.dtype == np.int16 else np.unique(levels, return_inverse=True)[1].astype(np.int16)


def _fill(
    rules: PokerRules,
    run: Sequence[Deal],
    player: int,
    levels: Ints,
    examples: Records,
    hands: Records,
) -> None:
    """Lists a player's hands on some deals: one of each class as `examples`, and all of them as `hands`."""
    deck, (dealt, weights) = rules.deck, range_of(rules, player)
    numbers, order = counted_through(run, player, dealt), np.argsort(levels[:, dealt], axis=1, kind="stable")
    labels = np.array([deal.canonical_boards[0].classes for deal in run])

    def listed(rows: Records, chosen: NDArray[np.bool_], no_card: int) -> tuple[Ints, Ints]:
        boards, places = np.nonzero(np.take_along_axis(chosen, order, axis=1))
        columns = order[boards, places]
        which = dealt[columns]
        rows["level"], rows["row"], rows["card"] = (
            levels[boards, which],
            labels[boards, player, which],
            no_card,
        )
        rows["card"][:, : deck.hole_cards] = deck.hands.take(which, axis=0)
        return boards, columns

    hands["weight"] = weights[listed(hands, numbers != IMPOSSIBLE, NO_CARD)[1]]
    boards, columns = listed(examples, first_of_class(numbers), NO_CARD + 1)
    twins, opposing = labels[boards, 1 - player, dealt[columns]], np.zeros(len(deck.hands))
    np.put(opposing, *range_of(rules, 1 - player))
    examples["twin"] = np.maximum(twins, 0)
    examples["weight"] = (deck.hole_cards - 1) * opposing[dealt[columns]] * (twins != IMPOSSIBLE)
