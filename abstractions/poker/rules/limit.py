"""The description of a game of limit poker."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from abstractions.poker.cards.deck import RANKS, SUITS, Deck
from abstractions.poker.cards.ranking import STANDARD, THREE_CARD
from abstractions.poker.rules.locks import Lock, checked_locks
from abstractions.support.checks import chips, is_list, listed, quote, whole
from abstractions.support.errors import InputError, unknown

MAX_ROUNDS = 10
MAX_CAP = 255
MAX_BOARD = 10
AUTO = "auto"
SHORT_DECK = "For a short deck, set ranks and suits: ranks=9 keeps the cards from the six to the ace."
TWO_PLAYERS = "Saddle solves games of two players, and more are out of scope"


@dataclass(frozen=True)
class Rules:
    """Limit poker for two players. Fields take one normal form, so that equal games are equal.

    Attributes:
        ranks, suits: the size of the deck.
        ante: what each player puts in before the deal.
        bets: the size of a bet or raise in each round.
        cap: the bets and raises allowed in a round: one number, or one for each round.
        top: the deck's highest rank.
        hole_cards: the private cards of each player, 1 or 2.
        board_cards: the cards dealt before each round. By default none, and then one a round.
        blinds: each seat's live bet in the first round, on top of the ante. Equal blinds become ante.
        first: who opens each round, 1 or 2. By default player 1.
        stacks: all that a seat has, ante and blind included: one number or a pair. None is no limit.
        ranking: `standard`, `three-card`, or `auto` for the latter when a hand has exactly three cards.
        locks: play that is fixed in advance.
    """

    ranks: int
    suits: int
    ante: float
    bets: tuple[float, ...]
    cap: int | tuple[int, ...]
    top: str = "A"
    _: KW_ONLY
    hole_cards: int = 1
    board_cards: tuple[int, ...] = None  # type: ignore[assignment]
    blinds: tuple[float, float] = (0, 0)
    first: tuple[int, ...] = None  # type: ignore[assignment]
    stacks: tuple[float, float] | None = None
    ranking: str = AUTO
    locks: tuple[Lock, ...] = ()

    def __post_init__(self) -> None:
        self._settle_betting()
        self._settle_forced_bets()
        self._settle_stacks()
        self._settle_cards()
        self._settle_ranking()
        self._set(locks=checked_locks(self.locks, self.deck))

    @property
    def rounds(self) -> int:
        return len(self.bets)

    @property
    def caps(self) -> tuple[int, ...]:
        return (self.cap,) * self.rounds if isinstance(self.cap, int) else self.cap

    @property
    def stakes(self) -> float:
        """The most that a player can lose in a hand."""
        return min((self._deepest, *(self.stacks or ())))

    @property
    def unit(self) -> float:
        """The forced bet: the ante and the big blind."""
        return self.ante + max(self.blinds)

    @property
    def weights(self) -> None:
        """None, since every hand is equally likely. A `Spot` has the weights of its ranges here."""
        return None

    @property
    def rake(self) -> None:
        """None, since only a `Spot` may take rake."""
        return None

    @cached_property
    def deck(self) -> Deck:
        ranks = RANKS[: RANKS.index(self.top) + 1][-self.ranks :]
        return Deck(ranks, self.suits, self.hole_cards, self.board_cards)

    @property
    def _deepest(self) -> float:
        """What a player puts in if every round is raised to its cap."""
        return self.unit + sum(cap * bet for cap, bet in zip(self.caps, self.bets, strict=True))

    def _set(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _by_round(self, name: str, value: Any, least: int, most: int) -> tuple[int, ...]:
        """A whole number for each round, from a list or from one number for all."""
        values = listed(name, value, self.rounds, "round") if is_list(value) else (value,) * self.rounds
        return tuple(whole(name, each, least, most) for each in values)

    def _settle_betting(self) -> None:
        if not is_list(self.bets) or not 1 <= len(self.bets) <= MAX_ROUNDS:
            raise InputError(f"bets must list one size for each of 1 to {MAX_ROUNDS} rounds.")
        caps = self._by_round("cap", self.cap, 0, MAX_CAP)
        self._set(
            bets=tuple(chips("A bet", bet) for bet in self.bets),
            cap=caps[0] if len(set(caps)) == 1 else caps,
            first=self._by_round("first", 1 if self.first is None else self.first, 1, 2),
        )

    def _settle_forced_bets(self) -> None:
        one, two = (chips("A blind", each, or_zero=True) for each in listed("blinds", self.blinds, 2, "seat"))
        ante = chips("The ante", self.ante, or_zero=max(one, two) > 0)
        if one == two:
            ante, one, two = chips("The ante", ante + one), 0.0, 0.0
        self._set(ante=ante, blinds=(one, two))

    def _settle_stacks(self) -> None:
        if self.stacks is None:
            return
        given = listed("stacks", self.stacks, 2, "seat") if is_list(self.stacks) else (self.stacks,) * 2
        stacks = tuple(chips("A stack", stack) for stack in given)
        if min(stacks) <= self.unit:
            raise InputError(
                f"A stack of {min(stacks):g} leaves nothing to bet. A stack is all that a seat has, so it "
                f"must be more than the ante and big blind of {self.unit:g}."
            )
        self._set(stacks=stacks if min(stacks) <= self._deepest else None)

    def _settle_cards(self) -> None:
        self._set(top=str(self.top).upper())
        if self.top not in tuple(RANKS):
            raise InputError(f"top must be one of the ranks {RANKS}, not {quote(self.top)}.")
        dealt = (0,) + (1,) * (self.rounds - 1) if self.board_cards is None else self.board_cards
        dealt = listed("board_cards", dealt, self.rounds, "round")
        self._set(
            ranks=whole("ranks", self.ranks, 1, RANKS.index(self.top) + 1),
            suits=whole("suits", self.suits, 1, len(SUITS)),
            hole_cards=whole("hole_cards", self.hole_cards, 1, 2),
            board_cards=self._by_round("board_cards", dealt, 0, MAX_BOARD),
        )
        cards, board = self.ranks * self.suits, sum(self.board_cards)
        if board > MAX_BOARD:
            raise InputError(f"board_cards add up to {board}, but a board holds at most {MAX_BOARD}.")
        if cards < (needed := 2 * self.hole_cards + board):
            raise InputError(
                f"Too few cards: ranks={self.ranks} and suits={self.suits} make {cards}, but a hand uses "
                f"{needed} ({self.hole_cards} for each player and {board} on the board). "
                "Raise ranks or suits."
            )

    def _settle_ranking(self) -> None:
        ranking, cards = str(self.ranking).lower(), self.hole_cards + sum(self.board_cards)
        if ranking not in (choices := (AUTO, STANDARD, THREE_CARD)):
            raise unknown("ranking", ranking, choices)
        if ranking == THREE_CARD and cards != 3:
            raise InputError(
                f"The ranking {THREE_CARD} needs hands of three cards, not {cards}. Use {STANDARD}."
            )
        self._set(ranking=THREE_CARD if cards == 3 and ranking != STANDARD else STANDARD)
