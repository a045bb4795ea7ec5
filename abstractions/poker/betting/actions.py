"""The rules of betting: what a player may do, in limit games and in no-limit hold'em."""

import re
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from abstractions.poker.rules.limit import Rules
from abstractions.poker.rules.sizes import ALL_IN, Size
from abstractions.poker.rules.spot import Spot

PokerRules: TypeAlias = Rules | Spot
Chips: TypeAlias = Fraction | int  # exact, so that a stack is met and not missed by rounding


class BettingState(NamedTuple):
    """The betting of one round so far."""

    stage: int
    pot: Chips  # from earlier
    stack: Chips | None  # what each player had behind when the round began
    put: tuple[Chips, Chips]  # in this round
    player: int  # to act, or who folded
    turns: int  # still owed. The round is over at 0
    wagers: int = 0
    folded: bool = False

    def after(self, total: Chips) -> "BettingState":
        """The player has brought this round's chips to `total`."""
        put = (total, self.put[1]) if self.player == 0 else (self.put[0], total)
        raised = total > max(self.put)
        turns = 1 if raised else self.turns - 1
        return BettingState(
            self.stage, self.pot, self.stack, put, 1 - self.player, turns, self.wagers + raised
        )


class BettingRules(ABC):
    """Only the shorter stack counts, since chips that cannot be matched are returned."""

    separator: str  # between the actions of a history
    fixed_sizes: bool  # whether a bet is the same in any pot
    cure: str  # for a tree that is too large
    start: Chips  # what each player has in the pot before any betting
    _stack: Chips | None  # and the most that it can come to

    def opening(self, stage: int, before: Chips) -> BettingState:
        """`before` is what each player has in the pot from earlier."""
        blinds, player = self._opening(stage)
        stack = None if self._stack is None else _exact(self._stack - before)
        first, second = (_afforded(stack, blind) for blind in blinds)
        return _without_all_ins(BettingState(stage, _exact(2 * before), stack, (first, second), player, 2))

    def moves(self, state: BettingState) -> list[tuple[str, BettingState]]:
        """Each action with its result: fold, then check or call, then the wagers from small to large."""
        most = max(state.put)
        facing = state.put[state.player] < most
        moves = [(self._passive("fold"), state._replace(turns=0, folded=True))] * facing
        moves.append((self._passive("call" if facing else "check"), _without_all_ins(state.after(most))))
        totals = {_afforded(state.stack, total) for total in self._totals(state)}
        return moves + [(self._wager(state, total), state.after(total)) for total in sorted(totals - {most})]

    @abstractmethod
    def words(self, text: str) -> list[str]:
        """The actions of a history as users type it. What is no action comes back as it is."""

    @abstractmethod
    def _opening(self, stage: int) -> tuple[tuple[Chips, Chips], int]:
        """A round's blinds, and who opens it."""

    @abstractmethod
    def _totals(self, state: BettingState) -> list[Chips]:
        """What the player may bet or raise to, were the stacks deep enough."""

    @abstractmethod
    def _passive(self, name: str) -> str: ...

    @abstractmethod
    def _wager(self, state: BettingState, total: Chips) -> str: ...


class Limit(BettingRules):
    separator, fixed_sizes = "", True
    cure = "Lower the cap (maxRaises in an ACPC file), or leave any stacks out."

    def __init__(self, rules: Rules) -> None:
        self._rules, self._bets = rules, [_exact(bet) for bet in rules.bets]
        self._stack = None if rules.stacks is None else _exact(min(rules.stacks))
        self.start = _afforded(self._stack, _exact(rules.ante))

    def words(self, text: str) -> list[str]:
        names = {"fold": "f", "check": "c", "call": "c", "bet": "r", "raise": "r"}
        found = re.findall(r"([fcr]+\b)|(fold|check|call|bet|raise|[^\s,/]+)", text.lower())
        return [action for letters, word in found for action in letters or [names.get(word, word)]]

    def _opening(self, stage: int) -> tuple[tuple[Chips, Chips], int]:
        first, second = map(_exact, (0, 0) if stage else self._rules.blinds)
        return (first, second), self._rules.first[stage] - 1

    def _totals(self, state: BettingState) -> list[Chips]:
        return [max(state.put) + self._bets[state.stage]] * (state.wagers < self._rules.caps[state.stage])

    def _passive(self, name: str) -> str:
        return name[0]

    def _wager(self, state: BettingState, total: Chips) -> str:
        return "r"


class NoLimit(BettingRules):
    separator, fixed_sizes = ",", False
    cure = "Use fewer or larger sizes of bets and raises, or set a cap."

    def __init__(self, spot: Spot) -> None:
        self._spot, self.start = spot, _exact(Fraction(spot.pot, 2))
        self._stack = self.start + spot.stack

    def words(self, text: str) -> list[str]:
        text = re.sub(r"all[ _]?in", "all-in", text.lower())
        found = re.findall(r"(bet|raise)(?:\s*to)?\s*(\d+)(?![^\s,/])|([^\s,/]+)", text)
        return [other or f"{kind} {chips}" for kind, chips, other in found]

    def _opening(self, stage: int) -> tuple[tuple[Chips, Chips], int]:
        return (0, 0), 0

    def _totals(self, state: BettingState) -> list[Chips]:
        spot = self._spot
        if spot.cap is not None and state.wagers >= spot.cap:
            return []
        return [self._total(state, size) for size in spot.sizes(state.player, state.stage, state.wagers > 0)]

    def _total(self, state: BettingState, size: Size) -> Chips:
        """A wager adds at least `min_bet`, and at least as much as the one that it raises."""
        if size == ALL_IN:
            return self._spot.stack
        low, high = sorted(state.put)
        asked = (
            _rounded(size.multiple, high) or high + _rounded(size.share, state.pot + 2 * high) + size.chips
        )
        return max(asked, high + max(high - low, self._spot.min_bet))

    def _passive(self, name: str) -> str:
        return name

    def _wager(self, state: BettingState, total: Chips) -> str:
        if total == state.stack:
            return "all-in"
        return f"{'raise' if state.wagers else 'bet'} {total}"


def betting_rules(rules: PokerRules) -> BettingRules:
    return NoLimit(rules) if isinstance(rules, Spot) else Limit(rules)


def _afforded(stack: Chips | None, total: Chips) -> Chips:
    return total if stack is None else min(total, stack)


def _without_all_ins(state: BettingState) -> BettingState:
    """A player who is all in gets no turn."""
    if state.turns and state.put[state.player] == state.stack:
        return state._replace(player=1 - state.player, turns=int(state.put[0] != state.put[1]))
    return state


def _rounded(share: Fraction, chips: Chips) -> int:
    """To the nearest chip, with a half going up."""
    return (2 * share.numerator * chips + share.denominator) // (2 * share.denominator)


def _exact(chips: float | Fraction) -> Chips:
    """Whole numbers become ints, which are many times as fast as fractions."""
    return int(chips) if chips == int(chips) else Fraction(str(chips))
