"""How payoffs are worded, which depends on the kind of game."""

from dataclasses import dataclass

from abstractions import Spot
from abstractions.general.game import GeneralGame
from abstractions.poker.betting.actions import PokerRules


@dataclass(frozen=True)
class Units:
    """Each word begins with its space, or is empty.

    Attributes:
        scale: the size of the payoffs, to which the digits shown are fitted.
        relative: a second measure: how many of it a payoff of one is, and its name.
        pot: in a hold'em spot, where payoffs count half of it as each player's own.
        locked: whether some play is fixed.
    """

    name: str = ""
    rate: str = ""
    scale: float = 1.0
    relative: tuple[float, str] | None = None
    pot: float | None = None
    locked: bool = False

    def figure(self, payoff: float, fine: bool = False) -> str:
        style = "f" if 0.1 <= self.scale < 1e6 else "e"
        return f"{payoff:+z.{12 if fine else 9}{style}}"

    def amount(self, payoff: float) -> str:
        return f"{payoff:.3g}{self.name}"

    def ev(self, payoff: float) -> str:
        """What a payoff of a spot takes from the pot."""
        assert self.pot
        ev = self.pot / 2 + payoff
        return f"{ev:z.6f}{self.name}, or {ev / self.pot:z.2%} of the pot"

    def also(self, payoff: float, sign: str = "") -> str:
        """What follows an amount: the same in the second measure."""
        if self.relative is None:
            return self.rate
        factor, name = self.relative
        return f", or {float(f'{factor * payoff:.3g}'):{sign}g}{name}"


def poker_units(rules: PokerRules) -> Units:
    """Chips, and also per cent of the pot in a spot, or milli-big-blinds a hand in limit poker."""
    locked = bool(rules.locks)
    if isinstance(rules, Spot):
        return Units(" chips", relative=(100 / rules.pot, "% of the pot"), pot=rules.pot, locked=locked)
    chips, name = (max(rules.blinds), "big-blinds") if any(rules.blinds) else (rules.ante, "antes")
    return Units(" chips", " a hand", relative=(1000 / chips, f" milli-{name} a hand"), locked=locked)


def general_units(game: GeneralGame) -> Units:
    """Bare numbers, in the units of the game's source."""
    return Units(scale=max(map(abs, game.extremes)) or 1.0)
