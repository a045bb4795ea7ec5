"""PioSOLVER's tree configurations and scripts. docs/other-solvers.md has the rules.

A configuration is a list of `#Key#value` lines. A script saved from it repeats them, and goes on with the
solver's own commands, whose `add_line`s spell out the whole tree.
"""

import re
import warnings
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

import numpy as np

from abstractions.formats.poker.fitting import Node, fitted
from abstractions.formats.poker.pio_sizes import FIELDS, PioSizes, is_on, street_key
from abstractions.formats.poker.settings import Setting, Settings, warn_of_solving_commands
from abstractions.poker.betting.actions import Chips
from abstractions.poker.rules.rake import Rake
from abstractions.poker.rules.sizes import STREETS
from abstractions.poker.rules.spot import Spot
from abstractions.support.errors import InputError, InputWarning, place, unknown

KEYS = (
    *(f"#{key}#" for key in ("Range0", "Range1", "Board", "Pot", "EffectiveStacks", "Type", "TreeBuilding")),
    *("#AllinThreshold#", "#AddAllinOnlyIfLessThanThisTimesThePot#", "#MinimumBetsize#"),
    *("#MergeSimilarBets#", "#MergeSimilarBetsThreshold#", "#ForceOOPBet#", "#ForceIPBet#"),
    *(f"#{use}Unified{what}AfterRaise#" for use in ("Use", "") for what in ("Bet", "Raise")),
    *(f"#Cap{key}#" for key in ("", "Enabled", "Mode", "PerStreet")),
    *(f"#{what}Lines{version}#" for what in ("Removed", "Extra") for version in ("", "_2")),
    *(f"#Rake.{key}#" for key in ("Enabled", "Fraction", "Cap")),
    *(
        street_key(player, street, field)
        for player in (0, 1)
        for street in STREETS
        for field in FIELDS[player]
    ),
)
GAME_COMMANDS = ("set_range oop", "set_range ip", "set_board", "set_pot", "set_eff_stack", "set_rake")
SOLVING_COMMANDS = (
    *("set_accuracy", "set_algorithm", "set_threads", "set_info_freq", "set_recalc_accuracy", "go"),
    *("wait_for_solver", "dump_tree", "calc_results"),
)
IDLE_COMMANDS = ("set_isomorphism", "clear_lines", "build_tree")  # Saddle does what they ask in any case
COMMANDS = (*GAME_COMMANDS, "add_line", *IDLE_COMMANDS, *SOLVING_COMMANDS)
BY_SCRIPT = (
    "Switch it off, or save the tree from PioViewer as a script, whose add_line commands Saddle follows."
)

_KNOWN = {key.lower() for key in KEYS}


def is_piosolver(text: str) -> bool:
    keys = r"#(Range[01]#|Board#|Pot#|EffectiveStacks#|PreflopConfiguration)"
    return bool(re.search(rf"(?im)^[ \t]*({keys}|(set_eff_stack|set_range|add_line)\b)", text))


def parse_piosolver(text: str) -> Spot:
    """The spot of a configuration or a script, with the tree that PioSOLVER builds from it."""
    settings, lines = _settings(text)
    if is_on(settings, "#ICM.Enabled#"):
        raise settings["#icm.enabled#"].refusal("Payoffs are chips. Switch ICM off.")
    if settings.text("#Type#").lower() not in ("", "nolimit"):
        raise settings["#type#"].refusal("A spot is no-limit hold'em.")
    scripted = lines or any(name in settings for name in GAME_COMMANDS)
    spot = _scripted(settings, lines) if scripted else _configured(settings)
    warn_of_solving_commands("PioSOLVER", (name for name in settings if name in SOLVING_COMMANDS))
    return spot


def _settings(text: str) -> tuple[Settings, list[Setting]]:
    """The keys and commands, and apart from them the `add_line` commands."""
    settings, lines = Settings(), list[Setting]()
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"(?i)\s*#Preflop(Configuration|Range)", line):
            raise InputError(
                f"Line {number}: this is a preflop tree, and a spot begins on the flop or later."
            )
        if key := re.match(r"\s*(#[\w.]+#)(.*)", line):
            setting = Setting(key[1], key[2].strip(), number)
            if key[1].lower() in _KNOWN or key[1].lower().startswith("#icm."):
                settings.add(setting)
            elif setting.text.lower() not in ("", "false"):
                with place(f"Line {number}"):
                    raise _unknown_key(key[1])
        elif command := re.match(r"(?i)\s*(set_range\s+\w+|[^\s#]+)(.*)", line):
            setting = Setting(" ".join(command[1].lower().split()), command[2].strip(), number)
            if setting.name == "add_line":
                lines.append(setting)
            elif setting.name == "clear_lines":
                lines.clear()
            elif setting.name in GAME_COMMANDS:
                settings.add(setting)
            elif setting.name in COMMANDS:
                settings[setting.name] = setting
            elif settings or "_" in setting.name:  # a title may stand above the settings
                raise setting.refusal(f"The commands that it reads are {', '.join(COMMANDS)}.")
    return settings, lines


def _unknown_key(key: str) -> InputError:
    """There are too many keys to list."""
    cause = str(unknown("setting", key, KEYS)).partition(" The choices are")[0]
    return InputError(f"{cause} Saddle cannot honour it. Mend it, or leave the line out.")


def _configured(settings: Settings) -> Spot:
    """The spot that the `#Key#` lines describe."""
    _require_known_tree(settings)
    pot, stack = (settings.needed(key).whole_number() for key in ("#Pot#", "#EffectiveStacks#"))
    ranges = [settings.needed(key).text for key in ("#Range0#", "#Range1#")]
    spot = Spot(settings.needed("#Board#").text, pot, stack, ranges, rake=_rake(settings), hand_order="pio")
    if is_on(settings, "#ForceOOPBet#"):
        if spot.rounds < len(STREETS):
            raise settings["#forceoopbet#"].refusal(f"It is known only for flops. {BY_SCRIPT}")
        spot = replace(spot, remove_lines=(("check",),))
    sizes = PioSizes(settings, spot)
    return fitted(sizes.candidates(), sizes.totals)


def _require_known_tree(settings: Settings) -> None:
    """Refuses the settings whose effect on the tree is not known exactly."""
    used = [key for key in ("#ForceIPBet#", "#UseUnifiedBetAfterRaise#") if is_on(settings, key)]
    used += [key for key in KEYS if "Lines" in key and re.search("[a-zA-Z]", settings.text(key))]
    if is_on(settings, "#CapEnabled#"):
        used += ["#Cap#"] * bool(settings.number("#Cap#", 0) and not settings.text("#CapPerStreet#"))
        used += ["#CapMode#"] * (settings.text("#CapMode#").lower() not in ("", "nolimit"))
    if used:
        raise settings[used[0].lower()].refusal(BY_SCRIPT)


def _rake(settings: Settings) -> Rake | None:
    if not is_on(settings, "#Rake.Enabled#") or not (rate := settings.number("#Rake.Fraction#", 0)):
        return None
    if not (cap := settings.number("#Rake.Cap#", 0)):
        raise InputError("#Rake.Cap# is 0, which may mean no rake or no cap. Give a cap, or switch rake off.")
    return Rake(float(rate), float(cap))


def _scripted(settings: Settings, lines: list[Setting]) -> Spot:
    """The spot that the commands describe. A warning says if the `#Key#` lines describe another."""
    *blinds, pot = _numbers(settings.needed("set_pot"), 3)
    if any(each.number() for each in blinds):
        raise settings["set_pot"].refusal("Give the whole pot as dead money, as in set_pot 0 0 60.")
    rake = None
    if "set_rake" in settings:
        rake = Rake(*(float(each.number()) for each in _numbers(settings["set_rake"], 2)))
    board, stack = settings.needed("set_board").text, settings.needed("set_eff_stack").whole_number()
    ranges = [settings.needed(name).text for name in GAME_COMMANDS[:2]]
    script = _Script(lines)
    bare = Spot(board, pot.whole_number(), stack, ranges, rake=rake, hand_order="pio")
    spot = fitted(PioSizes(settings, bare).candidates(), script.totals)
    script.require_all_followed()
    with suppress(InputError):  # they may be missing, or use settings that only the commands make exact
        if differences := _differences(spot, _configured(settings)):
            warnings.warn(
                f"The commands and the #Key# lines of this script differ in {', '.join(differences)}. The "
                "commands hold, as in PioSOLVER. To use the #Key# lines, delete the commands.",
                InputWarning,
                stacklevel=2,
            )
    return spot


def _numbers(setting: Setting, count: int) -> list[Setting]:
    if len(words := setting.text.split()) != count:
        raise InputError(f"{setting}: expected {count} numbers, not {len(words)}.")
    return [setting._replace(text=word) for word in words]


def _differences(one: Spot, other: Spot) -> list[str]:
    same = {name: getattr(one, name) == getattr(other, name) for name in ("board", "pot", "stack", "rake")}
    same["ranges"] = np.allclose(one.weights, other.weights, atol=1e-3)
    tree = attrgetter("bets", "raises", "donks", "add_all_in", "add_lines", "remove_lines")
    same["bets"] = tree(one) == tree(other)
    return [name for name, equal in same.items() if not equal]


class _Script:
    """The tree of `add_line` commands. Each number is all that the player to act has bet after one action."""

    def __init__(self, lines: list[Setting]) -> None:
        self._lines = {_amounts(line): line for line in lines}
        self._next: dict[tuple[Chips, ...], set[int]] = defaultdict(set)
        self._followed: set[tuple[Chips, ...]] = {()}
        for amounts in self._lines:
            for count, amount in enumerate(amounts):
                self._next[amounts[:count]].add(amount)

    def totals(self, node: Node) -> list[Chips]:
        state = node.state
        assert state.stack is not None
        asked = [amount - node.earlier for amount in self._next.get(node.paid, ())]
        totals = [total for total in asked if max(state.put) < total <= state.stack]
        self._followed.update((*node.paid, node.earlier + total) for total in (*totals, *state.put))
        if state.stack in totals:  # the answers to an all-in
            ends = (max(state.put), state.stack)
            self._followed.update(
                (*node.paid, node.earlier + state.stack, node.earlier + end) for end in ends
            )
        return totals

    def require_all_followed(self) -> None:
        for amounts, line in self._lines.items():
            if amounts not in self._followed:
                raise InputError(
                    f"{line}: this is no line of betting. Each number is all that the player to act has bet, "
                    "up to the stack, as in add_line 0 20 60 60."
                )


def _amounts(line: Setting) -> tuple[int, ...]:
    if len(words := line.text.split()) > 100:
        raise InputError(f"{line}: a line may have 100 actions, not {len(words):,}.")
    return tuple(line._replace(text=word).whole_number() for word in words)
