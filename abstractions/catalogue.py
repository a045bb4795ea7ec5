"""The built-in games, and names with options such as `rhode-island:ranks=4,cap=4`."""

import re
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from abstractions.errors import InputError, unknown
from abstractions.rules import Rules

GAMES = {
    "kuhn": Rules(ranks=3, suits=1, ante=1, bets=(1,), cap=1, top="K"),
    "leduc": Rules(ranks=3, suits=2, ante=1, bets=(2, 4), cap=2, top="K"),
    "rhode-island": Rules(ranks=13, suits=4, ante=5, bets=(10, 20, 20), cap=3),
}
OPTIONS = ("ranks", "suits", "cap", "ante", "bets")
CUSTOM = "limit"  # the game whose options give all its rules


def named_rules(name: str) -> Rules:
    base, _, options = (part.strip() for part in name.lower().partition(":"))
    if base == CUSTOM:
        return _custom_rules(name, _options(name, options, (*OPTIONS, "top")))
    if base not in GAMES:
        raise unknown("game", base, [*GAMES, CUSTOM])
    rules, changes = GAMES[base], _options(name, options, OPTIONS)
    if len(changes.get("bets", rules.bets)) != rules.rounds:
        example = ",".join(f"{bet:g}" for bet in rules.bets)
        raise InputError(f"{base} needs one bet for each of its rounds, as in bets={example}.")
    if changes.get("ranks", rules.ranks) != rules.ranks:
        changes["top"] = "A"
    return replace(rules, **changes)


def game_label(name: str, rules: Rules) -> str:
    """A name that loads these rules: the game's own if that does, and otherwise the rules in full.

    A name of the user's own is never given, so no label can be taken for a formula by a spreadsheet.
    """
    name = "".join(name.split())
    with suppress(InputError):
        if named_rules(name) == rules and not name.lower().startswith(CUSTOM):
            return name
    return _spelled(rules)


def _spelled(rules: Rules) -> str:
    ante, *bets = (repr(chips).removesuffix(".0") for chips in (rules.ante, *rules.bets))
    values = asdict(rules) | {"ante": ante, "bets": "/".join(bets)}
    return f"{CUSTOM}:" + ",".join(f"{key}={value}" for key, value in values.items())


def _custom_rules(name: str, options: dict[str, Any]) -> Rules:
    if missing := [key for key in OPTIONS if key not in options]:
        raise InputError(
            f"Cannot read the rules {name[:80]!r}, which lack {', '.join(missing)}. Write them as in "
            f"{_spelled(GAMES['leduc'])}."
        )
    return Rules(**options)


def _options(name: str, options: str, known: tuple[str, ...]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for option in re.split(r",(?!\s*[-+.\d])", options):  # a comma before a number continues `bets`
        if not option.strip():
            continue
        key, _, text = (part.strip() for part in option.partition("="))
        if key not in known:
            raise unknown("option", key, known)
        if key in values:
            raise InputError(f"The option {key} is given twice in {name!r}.")
        if key == "bets":
            values[key] = tuple(_number(key, part) for part in re.split("[,/]", text))
        else:
            values[key] = text.upper() if key == "top" else _number(key, text)
    return values


def _number(key: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        raise InputError(f"The option {key} needs a number, as in {key}=4, not {text!r}.") from None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
