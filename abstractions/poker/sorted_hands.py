"""The payoff as lists of hands in the order of the showdown, so that a product costs O(hands) a leaf."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from abstractions.poker import sequence_form
from abstractions.poker.betting.tree import Round
from abstractions.poker.chance import classes
from abstractions.poker.chance.deals import DealTree, Face
from abstractions.support.arrays import Floats, Records, starts

NO_CARD = 52  # the second card of a one-card hand is this for the opponent, and one more for the player

_CARDS = [("level", np.int16), ("card", np.int16, 2), ("row", np.int16)]  # `row` is the class
HAND = np.dtype([*_CARDS, ("weight", np.float64)], align=True)

# One hand of a class, with the probability of the whole class for its weight. The opponent's class and weight
# of the same two cards are `twin` and `twin_weight`.
EXAMPLE = np.dtype([*HAND.descr, ("twin_weight", np.float64), ("twin", np.int64)], align=True)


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
    faces = [deal.faces[0] for level in deals.rounds for deal in level]
    endings, both = sequence_form.endings(deals, rounds), []
    for player in (0, 1):
        lists = [_examples(face, player) for face in faces], [_hands(face, 1 - player) for face in faces]
        edges = np.column_stack([starts([0, *map(len, each)]) for each in lists])
        both.append(SortedHands(np.concatenate(lists[0]), np.concatenate(lists[1]), edges, *endings))
    return both


def _hands(face: Face, player: int) -> Records:
    hands, rows = _listed(face, player, np.flatnonzero(face.board_hands.weights[player]), HAND, NO_CARD)
    rows["weight"] = face.board_hands.weights[player][hands]
    return rows


def _examples(face: Face, player: int) -> Records:
    labels, weights = face.classes[player], face.board_hands.weights
    hands, rows = _listed(face, player, classes.representatives(labels), EXAMPLE, NO_CARD + 1)
    rows["weight"] = face.probability * np.bincount(labels + 1, weights[player])[1 + labels[hands]]
    rows["twin"] = np.maximum(face.classes[1 - player][hands], 0)
    rows["twin_weight"] = (face.board_hands.deck.hole_cards - 1) * weights[1 - player][hands]
    return rows


def _listed(face: Face, player: int, hands: Records, kind: np.dtype, no_card: int) -> tuple[Records, Records]:
    deck, levels = face.board_hands.deck, face.board_hands.levels
    hands = hands[np.argsort(levels[hands], kind="stable")]
    rows = np.zeros(len(hands), kind)
    rows["level"], rows["row"], rows["card"] = levels[hands], face.classes[player][hands], no_card
    rows["card"][:, : deck.hole_cards] = deck.hands[hands]
    return hands, rows
