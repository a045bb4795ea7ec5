"""The payoff as lists of hands in the order of the showdown, so that a product costs O(hands) a leaf."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from abstractions.poker import sequence_form
from abstractions.poker.betting.tree import Round
from abstractions.poker.chance import classes
from abstractions.poker.chance.deals import Deal, DealTree, Face
from abstractions.support.arrays import Floats, Ints, Records

NO_CARD = 52  # the second card of a one-card hand is this for the opponent, and one more for the player

_CARDS = [("level", np.int16), ("card", np.uint8, 2), ("row", np.uint16)]  # `row` is the class
HAND = np.dtype([*_CARDS, ("weight", np.float64)], align=True)
# One hand of a class, with the mass of the whole class for its weight. The opponent's class and weight of the
# same two cards are `twin` and `twin_weight`.
EXAMPLE = np.dtype(
    [*_CARDS, ("twin", np.uint16), ("weight", np.float64), ("twin_weight", np.float64)], align=True
)


class SortedHands(NamedTuple):
    """One player's utilities. The lists of board k are `edges[k]:edges[k + 1]`, from the weakest hand up."""

    examples: Records  # of EXAMPLE: the player's
    hands: Records  # of HAND: the opponent's
    edges: Records  # with a column for each list
    boards: Records  # these three as in a `BlockPayoff`
    leaves: Records
    chips: Floats


def sorted_hands(deals: DealTree, rounds: Sequence[Round]) -> list[SortedHands]:
    """For each player. The classes must be exact, since one hand stands for each."""
    every = [deal for level in deals.rounds for deal in level]
    endings, both = sequence_form.endings(deals, rounds), []
    for player in (0, 1):
        counts = [(deal.counts[player], deal.faces[0].board_hands.live[1 - player].sum()) for deal in every]
        edges = np.cumsum([(0, 0), (0, 0), *counts], axis=0)
        examples, hands = np.zeros(edges[-1, 0], EXAMPLE), np.zeros(edges[-1, 1], HAND)
        for deal, first, stop in zip(every, edges[1:].tolist(), edges[2:].tolist(), strict=False):
            _fill(deal, player, examples[first[0] : stop[0]], hands[first[1] : stop[1]])
        both.append(SortedHands(examples, hands, edges, *endings))
    return both


def _fill(deal: Deal, player: int, examples: Records, hands: Records) -> None:
    """Writes one board's lists."""
    face, other = deal.faces[0], 1 - player
    weights = face.board_hands.weights[other]
    mine = _list(face, player, classes.representatives(face.classes[player]), examples, NO_CARD + 1)
    examples["weight"] = deal.masses(player)[examples["row"]]
    examples["twin"] = np.maximum(face.classes[other][mine], 0)
    examples["twin_weight"] = (face.board_hands.deck.hole_cards - 1) * weights[mine]
    hands["weight"] = weights[
        _list(face, other, np.flatnonzero(face.board_hands.live[other]), hands, NO_CARD)
    ]


def _list(face: Face, player: int, hands: Ints, rows: Records, no_card: int) -> Ints:
    """Sorts `hands` from the weakest up, and writes their levels, cards and classes to `rows`."""
    deck, levels = face.board_hands.deck, face.board_hands.levels
    hands = hands[np.argsort(levels[hands], kind="stable")]
    rows["level"], rows["row"], rows["card"] = levels[hands], face.classes[player][hands], no_card
    rows["card"][:, : deck.hole_cards] = deck.hands.take(hands, axis=0)
    return hands
