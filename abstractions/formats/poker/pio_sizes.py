"""The bet sizes of a PioSOLVER tree configuration, and PioViewer's rule for making a tree of them."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from abstractions.formats.poker.fitting import Node, force_all_in
from abstractions.formats.poker.settings import Settings
from abstractions.poker.betting.actions import BettingState, Chips, geometric_share, merged
from abstractions.poker.rules.sizes import ALL_IN, MAX_SIZES, PLAYERS, STREETS, Size, parse_size
from abstractions.poker.rules.spot import Spot
from abstractions.support.checks import quote
from abstractions.support.errors import InputError

NO_LIMIT = Fraction(10**9)  # percent of the pot
FIELDS = (  # of each street, by player
    ("BetSize", "RaiseSize", "DonkBetSize", "AddAllin"),
    ("BetSize", "RaiseSize", "AddAllin", "Dont3bet"),
)


class StreetSizes(NamedTuple):
    """One player's settings on one street."""

    bets: list[Size]
    raises: list[Size]
    donks: list[Size]
    adds_all_in: bool
    skips_3bet: bool


def street_key(player: int, street: str, field: str) -> str:
    """Such as `#FlopConfigIP.BetSize#`."""
    return f"#{street.capitalize()}Config{'IP' * player}.{field}#"


def is_on(settings: Settings, key: str) -> bool:
    """Whether a box is ticked."""
    if settings.text(key).lower() not in ("true", "false", ""):
        raise InputError(f"{settings[key.lower()]}: expected True or False, not {quote(settings.text(key))}.")
    return settings.text(key).lower() == "true"


class PioSizes:
    """The sizes, thresholds and caps of a configuration, for a spot in whole chips."""

    def __init__(self, settings: Settings, spot: Spot) -> None:
        self._spot = spot
        self._cells = [[_street(settings, player, street) for street in STREETS] for player in (0, 1)]
        self._most = settings.number("#AllinThreshold#", 100) / 100 * int(spot.stack)
        self._add = min(settings.number("#AddAllinOnlyIfLessThanThisTimesThePot#", NO_LIMIT), NO_LIMIT) / 100
        self._min_bet = max(int(settings.number("#MinimumBetsize#", 1)), 1)
        self._caps, self._merge, self._after_raise = _caps(settings), Fraction(0), None
        if is_on(settings, "#MergeSimilarBets#"):
            self._merge = settings.needed("#MergeSimilarBetsThreshold#").number() / 100
        if is_on(settings, "#UseUnifiedRaiseAfterRaise#"):
            self._after_raise = _sizes(settings, "#UnifiedRaiseAfterRaise#")

    def candidates(self) -> list[Spot]:
        """Spots whose trees come close. They differ in how they stand in for the boxes "Add all-in"."""
        plain = replace(
            self._spot,
            **self._tables(all_ins=False),
            min_bet=self._min_bet,
            force_all_in=force_all_in(self._spot, self._most),
            merge=float(self._merge),
        )
        return [
            plain,
            replace(plain, **self._tables(all_ins=True)),
            replace(plain, add_all_in=float(self._add)),
        ]

    def totals(self, node: Node) -> list[Chips]:
        """What PioViewer lets the player bet or raise to."""
        state, street = node.state, node.state.stage - self._spot.rounds
        cell, cap, stack = self._cells[state.player][street], self._caps[street], state.stack
        assert stack is not None
        if cell.skips_3bet and state.bets == 2:
            return []
        if 0 < cap <= state.bets + 1:
            return [stack]
        sizes = cell.raises if state.bets else cell.donks if state.donk else cell.bets
        if self._after_raise is not None and state.bets and any("raise" in action for action in node.line):
            sizes = self._after_raise
        low, high = sorted(state.put)
        least = high + max(high - low, self._min_bet)
        # A half rounds to the even number, and what is rounded includes the bets of earlier streets.
        paid = [max(round(node.earlier + self._asked(state, size)), node.earlier + least) for size in sizes]
        totals = [stack if each > self._most else min(each - node.earlier, stack) for each in paid]
        if totals and cell.adds_all_in and stack - high < self._add * state.called_pot:
            totals.append(stack)
        # Sizes that differ by exactly the threshold both stay.
        return merged(state, totals, self._merge - Fraction(1, 10**30)) if self._merge else totals

    def _asked(self, state: BettingState, size: Size) -> Chips:
        """PioViewer's multiples are of the amount to call, and earlier raises use up no geometric steps."""
        (low, high), pot = sorted(state.put), state.called_pot

        def geometric(steps: int) -> Fraction:
            return Fraction(geometric_share(state, steps)) * pot

        return size.total(high, pot, self._spot.rounds - state.stage, geometric, base=low)

    def _tables(self, all_ins: bool) -> dict[str, Any]:
        """`bets`, `raises` and `donks` as `Spot` takes them, with or without all-in where it may be added."""

        def by_street(player: int, kind: str, streets: int) -> dict[str, list[Size]]:
            cells = list(zip(STREETS, self._cells[player], strict=True))[len(STREETS) - streets :]
            lists = {street: (getattr(cell, kind), all_ins and cell.adds_all_in) for street, cell in cells}
            return {
                street: sizes + [ALL_IN] * bool(sizes and adds) for street, (sizes, adds) in lists.items()
            }

        later = self._spot.rounds - 1
        return {
            kind: {name: by_street(player, kind, len(STREETS)) for player, name in enumerate(PLAYERS)}
            for kind in ("bets", "raises")
        } | {"donks": by_street(0, "donks", later) if later else None}


def _street(settings: Settings, player: int, street: str) -> StreetSizes:
    bets, raises, donks = (_sizes(settings, street_key(player, street, field)) for field in FIELDS[0][:3])
    adds, skips = (is_on(settings, street_key(player, street, field)) for field in FIELDS[1][2:])
    return StreetSizes(bets, raises, donks, adds, skips)


def _sizes(settings: Settings, key: str) -> list[Size]:
    """A list such as `33, 75 2e50 3x a`, in which a bare number is a percentage."""
    words = re.findall(r"[^\s,;]+", settings.text(key).lower())
    if len(words) >= MAX_SIZES:
        raise InputError(f"{settings[key.lower()]}: a list must have fewer than {MAX_SIZES} sizes.")
    sizes = []
    for word in words:
        size = ALL_IN if word == "ai" else parse_size(word + "%" * word[-1].isdigit())
        if size is None or (size.multiple and "Raise" not in key) or size.chips % 1:
            raise InputError(
                f"{settings[key.lower()]}: {quote(word)} is not a size. Write a percentage such as 50, chips "
                "such as 20c, a geometric size such as 2e, a for all-in, or a raise's multiple such as 3x."
            )
        sizes.append(size)
    return sizes


def _caps(settings: Settings) -> list[int]:
    """For each street, the number of the bet or raise that can only be all-in, or 0."""
    if not (is_on(settings, "#CapEnabled#") and settings.text("#CapPerStreet#")):
        return [0] * len(STREETS)
    setting = settings["#capperstreet#"]
    words = re.findall(r"[^\s,]+", setting.text.lower().replace("\\n", " "))
    if len(words) != len(STREETS):
        raise InputError(rf"{setting}: expected a number for each street, as in 4\n4\n3.")
    return [setting._replace(text=word).whole_number() for word in words]
