"""TexasSolver's command files: `set_pot`, `set_bet_sizes` and so on. docs/other-solvers.md has the rules."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from abstractions.formats.poker.fitting import Node, fitted, force_all_in
from abstractions.formats.poker.settings import Setting, Settings, warn_of_solving_commands
from abstractions.poker.betting.actions import Chips
from abstractions.poker.rules.amounts import exact, spelled
from abstractions.poker.rules.sizes import MAX_SIZES, PLAYERS, STREETS
from abstractions.poker.rules.spot import Spot
from abstractions.support.checks import quote
from abstractions.support.errors import InputError, place, unknown

SEATS, KINDS = ("oop", "ip"), ("bet", "raise", "donk", "allin")
TREE_COMMANDS = (
    *("set_pot", "set_effective_stack", "set_board", "set_bet_sizes"),
    *("set_allin_threshold", "set_raise_limit"),
)
RANGE_COMMANDS = ("set_range_oop", "set_range_ip")
SOLVING_COMMANDS = (
    *("set_accuracy", "set_max_iteration", "set_thread_num", "set_print_interval", "set_use_isomorphism"),
    *("set_dump_rounds", "dump_result"),
)
COMMANDS = (*TREE_COMMANDS, *RANGE_COMMANDS, *SOLVING_COMMANDS, "build_tree", "start_solve")
THRESHOLD, RAISE_LIMIT = Fraction("0.67"), 4  # TexasSolver's defaults
LEAST_WEIGHT = 0.005  # it leaves out hands of this weight or less

Percentages: TypeAlias = dict[tuple[str, str, str], list[Fraction]]  # by seat, street and kind


def is_texassolver(text: str) -> bool:
    return bool(re.search(r"(?im)^[ \t]*set_(pot|effective_stack|range_i?o*p|bet_sizes)\b", text))


def parse_texassolver(text: str) -> Spot:
    """The spot of a command file, with the tree that TexasSolver builds from it."""
    settings, sizes = _commands(text)
    spot = _unsized_spot(settings)
    # The console program measures the threshold against the stack. The windowed one, which alone
    # writes set_raise_limit, adds half of the pot to that.
    half_pot, windowed = exact(spot.pot) / 2, "set_raise_limit" in settings
    most = settings.number("set_allin_threshold", THRESHOLD) * (exact(spot.stack) + half_pot * windowed)
    cap = max(settings["set_raise_limit"].whole_number() if windowed else RAISE_LIMIT, 1)
    spot = replace(
        spot,
        bets=_table(sizes, "bet", SEATS, STREETS),
        raises=_table(sizes, "raise", SEATS, STREETS),
        donks=_table(sizes, "donk", SEATS[:1], STREETS[-spot.rounds :][1:]) if spot.rounds > 1 else None,
        cap=cap,
        force_all_in=force_all_in(spot, most - half_pot),
    )
    warn_of_solving_commands("TexasSolver", (name for name in settings if name in SOLVING_COMMANDS))
    return fitted([spot], _Rule(sizes, spot.rounds, cap, most, exact(spot.chip or 1), windowed).totals)


@dataclass(frozen=True)
class _Rule:
    """TexasSolver's rule for the bets at a node."""

    sizes: Percentages
    rounds: int
    cap: int
    most: Fraction  # a player's chips in the pot, beyond which a size becomes all-in
    chip: Fraction
    windowed: bool  # whether the file is from the windowed program, which leaves out short raises

    def totals(self, node: Node) -> list[Chips]:
        state = node.state
        assert state.stack is not None
        if state.bets >= self.cap:
            return []
        cell = SEATS[state.player], STREETS[state.stage - self.rounds]
        kind = "raise" if state.bets else "donk" if state.donk else "bet"
        (low, high), pot = sorted(state.put), float(state.called_pot * self.chip)
        totals = [state.stack] * ((*cell, "allin") in self.sizes)
        for percent in self.sizes.get((*cell, kind), []):
            total = high + math.floor(float(percent) / 100 * pot + 0.5) // self.chip
            commits = (Fraction(state.pot) / 2 + total) * self.chip > self.most
            totals.append(state.stack if commits else min(total, state.stack))
        short = {total for total in totals if high < total < 2 * high - low}  # of a full raise
        if not self.windowed and (illegal := short - {state.stack}):
            raise InputError(
                f"set_bet_sizes {','.join(cell)},raise: after {', '.join(node.line)!r} TexasSolver raises to "
                f"{spelled(min(illegal) * self.chip)}, which is less than a legal raise. Saddle cannot "
                "honour that. Use a larger size: 50 or more is always legal."
            )
        return [total for total in totals if total > high and not (self.windowed and total in short)]


def _commands(text: str) -> tuple[Settings, Percentages]:
    settings, sizes, started = Settings(), Percentages(), False
    for number, line in enumerate(text.split("\n"), 1):
        name, value = (*line.partition("#")[0].split(maxsplit=1), "", "")[:2]
        setting = Setting(name.lower(), value.strip(), number)
        started |= "_" in name  # a title may stand above the commands
        if not name or not started:
            continue
        if setting.name not in COMMANDS:
            with place(f"Line {number}"):
                raise unknown("TexasSolver command", name, COMMANDS)
        if setting.name in TREE_COMMANDS and "build_tree" in settings:
            raise InputError(
                f"{setting}: it comes after build_tree, where it has no effect or begins another spot. Keep "
                "one spot in a file, and put build_tree after its settings."
            )
        if setting.name == "set_bet_sizes":
            sizes |= _sizes(setting)
        elif setting.name in SOLVING_COMMANDS:
            settings[setting.name] = setting
        else:
            settings.add(setting)
    return settings, sizes


def _sizes(setting: Setting) -> Percentages:
    words = [word.strip() for word in setting.text.lower().rstrip(", ").split(",")]
    if len(words) < 3 or len(words) > 3 + MAX_SIZES or (words[2] == "allin" and words[3:]):
        raise InputError(
            f"{setting}: write it as in oop,flop,bet,33,75 or ip,river,allin, with at most {MAX_SIZES} "
            f"sizes, not {quote(setting.text)}."
        )
    with place(setting):
        for what, word, known in zip(
            ("player", "street", "kind"), words, (SEATS, STREETS, KINDS), strict=False
        ):
            if word not in known:
                raise unknown(what, word, known)
    if words[0] == "ip" and words[2] == "donk" and words[3:]:
        raise setting.refusal("Only oop can donk. Leave the line out.")
    return {(words[0], words[1], words[2]): [setting._replace(text=word).number() for word in words[3:]]}


def _unsized_spot(settings: Settings) -> Spot:
    pot, stack = (settings.needed(name).number() for name in ("set_pot", "set_effective_stack"))
    if pot in (1, 2):
        raise settings["set_pot"].refusal(
            "TexasSolver takes a pot of 1 or 2 for its blinds, and sizes bets by them. Scale the chips up."
        )
    board, ranges = settings.needed("set_board").text, [settings.needed(name).text for name in RANGE_COMMANDS]
    spot = Spot(board, float(pot), float(stack), ranges)
    weights = [np.where(each.unblocked > LEAST_WEIGHT, each.unblocked, 0) for each in spot.ranges]
    with place(f"Without weights of {LEAST_WEIGHT} or less, which TexasSolver leaves out"):
        return replace(spot, ranges=weights, hand_order="libratus")


def _table(sizes: Percentages, kind: str, seats: tuple[str, ...], streets: tuple[str, ...]) -> Any:
    """One kind of size, as `Spot` takes it."""
    return {
        player: {
            street: [f"{spelled(round(each, 6))}%" for each in sizes.get((seat, street, kind), []) if each]
            + ["all-in"] * ((seat, street, "allin") in sizes)
            for street in streets
        }
        for player, seat in zip(PLAYERS, seats, strict=False)
    }
