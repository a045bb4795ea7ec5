"""Matches a game's sequences with the information sets of the tool that a strategy goes to or comes from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

import abstractions
from abstractions import Game, InputError
from abstractions.catalogue import GAMES
from abstractions.general.game import GeneralGame
from abstractions.general.layout import inverse
from abstractions.general.tree import GameTree, Infosets
from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats, Ints
from solver.strategy.strategy import PokerStrategy, Strategy, label

STANDARD_GAMES = {"kuhn": "kuhn_poker", "leduc": "leduc_poker"}  # our name, and OpenSpiel's
PREFIX = "openspiel:"


class Translation(NamedTuple):
    """A game, with its information sets as Gambit or OpenSpiel lists them.

    Attributes:
        players, order, source, tree: as in a `GeneralGame`. Poker has the source "poker", and no tree.
        spec: the text that loads the game in OpenSpiel, if OpenSpiel has it.
    """

    game: Game
    players: Sequence[Infosets]
    order: Sequence[Ints]
    spec: str | None
    source: str = "poker"
    tree: GameTree | None = None

    def behaviour(self, strategy: Strategy) -> list[Floats]:
        """Each player's action probabilities, in the other tool's order."""
        return [strategy.weights_in(self.game, player)[inverse(self.order[player])] for player in (0, 1)]

    def strategy(self, behaviour: Sequence[Floats]) -> Strategy:
        """The strategy with these action probabilities, which are in the other tool's order."""
        return Strategy.from_weights(self.game, [behaviour[player][self.order[player]] for player in (0, 1)])

    def weights(self, policy: Mapping[str, Sequence[float]]) -> tuple[Floats, Floats]:
        """Both players' sequence weights, from the legal actions' probabilities by information state."""
        first, second = (
            np.concatenate([[1.0], *(policy[state] for state in sets.labels)])[order]
            for sets, order in zip(self.players, self.order, strict=True)
        )
        return first, second


def general_translation(game: GeneralGame) -> Translation:
    """A general game already has its source's information sets."""
    spec = game.name[len(PREFIX) :] if game.source == "openspiel" else None
    return Translation(game, game.players, game.order, spec, game.source, game.tree)


def poker_translation(subject: PokerGame | PokerStrategy) -> Translation:
    """Only Kuhn and Leduc have a counterpart. No hands are merged, since a policy may tell any two apart."""
    for name, spec in STANDARD_GAMES.items():
        if subject.rules == GAMES[name]:
            return _PokerWalk(abstractions.load(name, "none"), spec).translation()
    raise InputError(
        f"Gambit and OpenSpiel have no counterpart of {label(subject)}: of the poker games, only kuhn and "
        "leduc go there and back. Use CSV or JSON, or solve the tool's own file or openspiel: game."
    )


class _PokerWalk:
    """Matches our Kuhn or Leduc with OpenSpiel's by walking both trees together.

    Both number cards by rank, then suit, and list the actions as fold, call, raise.
    """

    def __init__(self, game: Game, spec: str) -> None:
        self._game, self._spec = game, spec
        self._actions: dict[str, dict[str, int]] = defaultdict(dict)  # by `board:history:hand`
        for player in (0, 1):
            for sequence, name in list(enumerate(game.sequence_labels(player)))[1:]:
                situation, _, action = name.rpartition(":")
                self._actions[situation][action] = sequence
        self._cards = [situation[2:] for situation in self._actions if situation.startswith("::")]
        # By player and information state: the sequence before it, its actions, and OpenSpiel's numbers.
        self._sets: list[dict[str, tuple[int, dict[str, int], list[int]]]] = [{}, {}]

    def translation(self) -> Translation:
        from abstractions.formats.general.openspiel import load_game

        self._visit(load_game(self._spec).new_initial_state(), [], "", [0, 0])
        players, orders = [], []
        for sets in self._sets:
            parents, actions, ids = zip(*sets.values(), strict=True)
            orders.append(inverse(np.array([0, *(number for each in actions for number in each.values())])))
            counts, names = np.array([len(each) for each in ids]), [name for each in actions for name in each]
            players.append(
                Infosets(orders[-1][list(parents)], counts, list(sets), names, np.concatenate(ids))
            )
        return Translation(self._game, players, orders, self._spec)

    def _visit(self, state: Any, cards: list[str], history: str, latest: list[int]) -> None:
        if state.is_chance_node():
            for card in state.legal_actions():
                self._visit(state.child(card), [*cards, self._cards[card]], history and f"{history}/", latest)
        elif not state.is_terminal():
            player, ids = state.current_player(), state.legal_actions()
            actions = self._actions[f"{''.join(cards[2:])}:{history}:{cards[player]}"]
            self._sets[player][state.information_state_string()] = latest[player], actions, ids
            for theirs, (ours, sequence) in zip(ids, actions.items(), strict=True):
                after = [sequence, latest[1]] if player == 0 else [latest[0], sequence]
                self._visit(state.child(theirs), cards, history + ours, after)
