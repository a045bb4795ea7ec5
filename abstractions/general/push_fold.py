"""Push-fold as a tree: the small blind goes all in or folds, and the big blind calls or folds.

Chance deals each player a starting hand. A call ends in a leaf that pays the mean over all boards.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from abstractions.general.from_tree import Choices, tree_game
from abstractions.general.game import GeneralGame
from abstractions.general.tree import CHANCE, LEAF, NO_PARENT, GameTree
from abstractions.support.arrays import Floats
from abstractions.support.checks import chips, is_list, quote
from abstractions.support.errors import InputError

PUSH_FOLD = "push-fold"  # the game's name, and its `source`
ACTIONS = ("fold", "all-in"), ("fold", "call")


class Stakes(NamedTuple):
    """In chips. Both players have `stack`, which includes the ante and the blind."""

    stack: float
    small_blind: float
    big_blind: float
    ante: float


OPTIONS = ("stack", "blinds", "ante")


def stakes(stack: Any = 20, blinds: Any = (1, 2), ante: Any = 0) -> Stakes:
    """Checks the options of the game's name."""
    if not is_list(blinds) or len(blinds) != 2:
        raise InputError(f"blinds must be the small and the big one, as in blinds=1/2, not {quote(blinds)}.")
    small, big = chips("The small blind", blinds[0], or_zero=True), chips("The big blind", blinds[1])
    given = Stakes(chips("stack", stack), small, big, chips("ante", ante, or_zero=True))
    if small > big:
        raise InputError(f"Player 1 posts the small blind, so it comes first: blinds={big:g}/{small:g}.")
    if given.stack < (big + given.ante) * (1 - 1e-12):
        raise InputError(
            f"stack includes the ante and the blind, so it must be at least {big + given.ante:g}, not "
            f"{given.stack:g}. It is in chips, not in big blinds."
        )
    return given


def push_fold_game(
    name: str, given: Stakes, hands: Sequence[str], chance: Floats, edge: Floats
) -> GeneralGame:
    """The game, from the probability of each pair of `hands` and from player 1's edge at its showdown."""
    count = len(hands)
    first_hand, second_hand = np.indices(chance.shape)
    deal = 1 + (1 + 5 * count) * first_hand  # the node that deals player 2's hand
    push = deal + 1 + 5 * second_hand  # player 1's decision; its subtree takes up the next four nodes
    call, size = push + 2, 1 + count * (1 + 5 * count)
    parent, owner, infoset = np.full(size, NO_PARENT), np.full(size, LEAF), np.zeros(size, np.int64)
    moves, payoff = np.ones(size), np.zeros(size)

    dealt = chance.sum(axis=1, keepdims=True)
    owner[0] = CHANCE
    parent[deal], owner[deal], moves[deal] = 0, CHANCE, dealt
    parent[push], owner[push], moves[push], infoset[push] = deal, 0, chance / dealt, first_hand
    parent[push + 1], payoff[push + 1] = push, -(given.ante + given.small_blind)
    parent[call], owner[call], infoset[call] = push, 1, second_hand
    parent[call + 1], payoff[call + 1] = call, given.ante + given.big_blind
    parent[call + 2], payoff[call + 2] = call, given.stack * edge

    players = [Choices(np.full(count, 2), hands, actions * count) for actions in ACTIONS]
    return tree_game(name, GameTree(parent, owner, infoset, moves, payoff, hands), players, source=PUSH_FOLD)
