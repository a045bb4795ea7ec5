"""The one description from which every game is built."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real

from abstractions.cards import RANKS, SUITS, Deck
from abstractions.errors import InputError

MAX_ROUNDS = 3
MAX_CAP = 100
CHIPS = (1e-6, 1e9)


@dataclass(frozen=True)
class Rules:
    """Limit poker with one hole card each, and one board card before every round but the first.

    Attributes:
        ranks, suits: the size of the deck.
        ante: what each player puts in before the deal.
        bets: the size of a bet or raise in each round.
        cap: the wagers allowed in a round, the opening bet included.
        top: the deck's highest rank.
    """

    ranks: int
    suits: int
    ante: float
    bets: tuple[float, ...]
    cap: int
    top: str = "A"

    def __post_init__(self) -> None:
        if self.top not in tuple(RANKS):
            raise InputError(f"top must be one of the ranks {RANKS}, not {self.top!r}.")
        if not isinstance(self.bets, tuple | list) or not 1 <= len(self.bets) <= MAX_ROUNDS:
            raise InputError(f"bets must list one size for each of 1 to {MAX_ROUNDS} rounds.")
        checked = {
            "ranks": _whole("ranks", self.ranks, RANKS.index(self.top) + 1),
            "suits": _whole("suits", self.suits, len(SUITS)),
            "cap": _whole("cap", self.cap, MAX_CAP),
            "ante": _chips("The ante", self.ante),
            "bets": tuple(_chips("A bet", bet) for bet in self.bets),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        cards, needed = self.ranks * self.suits, self.rounds + 1
        if cards < needed:
            raise InputError(
                f"Too few cards: ranks={self.ranks} and suits={self.suits} make {cards}, but a hand uses "
                f"{needed} (one for each player and {self.rounds - 1} on the board). Raise ranks or suits."
            )

    @property
    def rounds(self) -> int:
        return len(self.bets)

    @property
    def stakes(self) -> float:
        """The most that a player can lose in a hand."""
        return self.ante + self.cap * sum(self.bets)

    @property
    def unit(self) -> float:
        """The forced bet."""
        return self.ante

    @cached_property
    def deck(self) -> Deck:
        return Deck(RANKS[: RANKS.index(self.top) + 1][-self.ranks :], self.suits)


def _whole(name: str, value: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most}, not {value!r}.")
    return int(value)


def _chips(name: str, value: float) -> float:
    least, most = CHIPS
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= value <= most:
        raise InputError(f"{name} must be a positive number of chips ({least:g} to {most:g}), not {value!r}.")
    return float(value)
