"""The description of a no-limit hold'em endgame."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from abstractions.poker.cards.deck import RANKS, SUITS, Deck
from abstractions.poker.cards.ranges import range_weights
from abstractions.poker.cards.ranking import STANDARD
from abstractions.poker.rules.limit import MAX_CAP, TWO_PLAYERS
from abstractions.poker.rules.locks import Lock, checked_locks
from abstractions.poker.rules.rake import Rake, checked_rake
from abstractions.poker.rules.sizes import MAX_CHIPS, PLAYERS, STREETS, Size, Sizes
from abstractions.support.arrays import Floats
from abstractions.support.checks import is_list, whole
from abstractions.support.errors import InputError, place, require_type

BETS, RAISES = ("50%", "100%", "all-in"), ("100%", "all-in")
LEAST_MASS = 1e-100  # of all deals together; products with less would underflow


@dataclass(frozen=True)
class Spot:
    """No-limit hold'em for two players, from the flop, turn or river on. Player 1 opens each street.

    Attributes:
        board: three, four or five cards, such as `2c4d7h9sJd`.
        pot: the chips in the middle.
        stack: the chips that each player has behind.
        ranges: one for each player: a text such as `TT+,AKs:0.5`, a mapping from hands to weights, or the
            1,326 weights of `deck.hands`. They are kept in the last form.
        bets, raises: sizes such as `"50%"`, `20` and `"all-in"`: one list, or lists in a mapping by `player1`
            and `player2`, by street, or by both. A raise's size is what it adds to the call,
            but `"2.5x"` raises to that multiple of the wager faced.
        cap: the wagers allowed on a street, the opening bet included. None allows them until all in.
        min_bet: the least bet.
        locks: play that is fixed in advance.
        rake: the house's cut, such as `{"rate": "5%", "cap": 3}`. It is kept as a `Rake`, or None.
    """

    board: str
    pot: int
    stack: int
    ranges: Any = field(repr=False)
    bets: Any = BETS
    raises: Any = RAISES
    cap: int | None = None
    min_bet: int = 1
    locks: tuple[Lock, ...] = ()
    _: KW_ONLY
    rake: Rake | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "board", _board(self.board))
        checked = {
            "pot": _chips("pot", self.pot, 1),
            "stack": _chips("stack", self.stack, 0),
            "ranges": _ranges(self.ranges, self.deck),
            "bets": Sizes("bets", self.bets, BETS, self.rounds),
            "raises": Sizes("raises", self.raises, RAISES, self.rounds),
            "cap": None if self.cap is None else whole("cap", self.cap, 0, MAX_CAP),
            "min_bet": whole("min_bet", self.min_bet, 1, MAX_CHIPS),
            "locks": checked_locks(self.locks, self.deck),
            "rake": checked_rake(self.rake),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def rounds(self) -> int:
        return 6 - len(self.board) // 2

    @property
    def stakes(self) -> float:
        """The most that a player can lose, counting half of the pot as their own."""
        return self.pot / 2 + self.stack

    @property
    def unit(self) -> float:
        """What exploitability is a share of."""
        return self.pot

    @property
    def ranking(self) -> str:
        return STANDARD

    @cached_property
    def deck(self) -> Deck:
        return Deck(RANKS, len(SUITS), 2, (6 - self.rounds,) + (1,) * (self.rounds - 1), self.board)

    @cached_property
    def weights(self) -> tuple[Floats, Floats]:
        """Each player's weight of each of `deck.hands`, which is zero if it holds a card of the board."""
        weights = np.array(self.ranges)
        weights.flags.writeable = False
        return weights[0], weights[1]

    def sizes(self, player: int, stage: int, raising: bool) -> tuple[Size, ...]:
        """What `player` (0 or 1) may bet or raise in this spot's round `stage`, counted from 0."""
        return (self.raises if raising else self.bets)[PLAYERS[player]][STREETS[stage - self.rounds]]


def _chips(name: str, value: Any, least: int) -> int:
    try:
        return whole(name, value, least, MAX_CHIPS)
    except InputError as error:
        cure = "Give the shorter stack." if is_list(value) else "For parts of a blind, count in hundredths."
        raise InputError(f"{error} {cure}") from None


def _board(text: str) -> str:
    require_type("board", text, str, 'Give cards such as "2c4d7h9sJd".')
    deck = Deck(RANKS, len(SUITS))
    with place("board"):
        cards = deck.parse(text)
    if not 3 <= len(cards) <= 5:
        raise InputError(
            f"The board has {len(cards)} cards. Give three for a flop, four for a turn, or five for a river."
        )
    return deck.spell(cards)


def _ranges(given: Any, deck: Deck) -> tuple[tuple[float, ...], ...]:
    if not is_list(given) or len(given) != 2:
        scope = f" {TWO_PLAYERS}." if is_list(given) and len(given) > 2 else ""
        raise InputError(
            f'ranges must list two ranges, the first to act and then the second: ["AA,33", "KK"].{scope}'
        )
    live = ~np.isin(deck.hands, deck.shown).any(axis=1)
    weights = []
    for player, each in enumerate(given, 1):
        with place(f"Player {player}'s range"):
            weight = range_weights(each, deck)
            if not weight.any():
                raise InputError(
                    'It is empty, or all its weights are 0. Name hands such as "TT+,AKs", or "random".'
                )
            if not weight[live].any():
                raise InputError(
                    f"It is empty, as each hand has a card of the board {deck.spell(deck.shown)}."
                )
        weights.append(weight * live)
    _require_deal(weights, deck)
    return tuple(tuple(weight.tolist()) for weight in weights)


def _require_deal(weights: list[Floats], deck: Deck) -> None:
    one, two = (np.sum(1 << deck.hands[weight > 0].astype(np.int64), axis=1) for weight in weights)
    apart = (one[:, None] & two) == 0
    if not apart.any():
        raise InputError("The ranges have no legal deal: every two hands share a card. Widen one of them.")
    if weights[0][weights[0] > 0] @ apart @ weights[1][weights[1] > 0] < LEAST_MASS:
        raise InputError(f"All deals together weigh less than {LEAST_MASS:g}. Scale the ranges' weights up.")
