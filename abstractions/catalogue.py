"""The built-in games, names with options such as `rhode-island:ranks=4,cap=4`, and rules as JSON."""

import hashlib
import json
import re
import warnings
from contextlib import suppress
from dataclasses import asdict, fields, replace
from typing import Any

from abstractions.poker.rules.limit import AUTO, Rules
from abstractions.poker.rules.sizes import Sizes
from abstractions.poker.rules.spot import Spot
from abstractions.support.checks import quote, require_keys
from abstractions.support.errors import InputError, InputWarning, unknown

GAMES = {
    "kuhn": Rules(ranks=3, suits=1, ante=1, bets=(1,), cap=1, top="K"),
    "leduc": Rules(ranks=3, suits=2, ante=1, bets=(2, 4), cap=2, top="K"),
    "rhode-island": Rules(ranks=13, suits=4, ante=5, bets=(10, 20, 20), cap=3),
}
OPTIONS = ("ranks", "suits", "cap", "ante", "bets")
EXTRAS = ("hole_cards", "board_cards", "blinds", "first", "stacks", "ranking")
CUSTOM = "limit"  # the game whose options give all its rules
HOLDEM = "holdem"
KINDS: dict[str, type[Rules | Spot]] = {CUSTOM: Rules, HOLDEM: Spot}
SHORT_DECK = "For a short deck, set ranks and suits: ranks=9 keeps the cards from the six to the ace."


def named_rules(name: str) -> Rules:
    """The rules of a built-in game, or of `limit`, with any options after a colon."""
    base, _, options = (part.strip() for part in name.lower().partition(":"))
    if needs_file(name):
        raise InputError(
            f"{quote(name)} is a hold'em spot or has locks, which a name cannot describe. Give the game's "
            "file instead; with an exported strategy, pass --game FILE."
        )
    if base == CUSTOM:
        return _custom_rules(name, _options(name, options, (*OPTIONS, "top", *EXTRAS)))
    if base not in GAMES:
        raise unknown("game", base, [*GAMES, CUSTOM, "openspiel:NAME", "a file"])
    rules, changes = GAMES[base], _options(name, options, (*OPTIONS, *EXTRAS))
    if len(changes.get("bets", rules.bets)) != rules.rounds:
        example = ",".join(f"{bet:g}" for bet in rules.bets)
        raise InputError(f"{base} needs one bet for each of its rounds, as in bets={example}.")
    if changes.get("ranks", rules.ranks) != rules.ranks:
        changes["top"] = "A"
    changes.setdefault("ranking", AUTO)
    return replace(rules, **changes)


def game_label(name: str, rules: Rules | Spot) -> str:
    """The text by which an export identifies its game.

    It is `name` if that is a built-in name that loads these rules, and otherwise the rules in full. For a
    spot or a locked game, which no name can load (see `needs_file`), it ends in a hash of the rules. It never
    holds a name that the user chose, so a spreadsheet cannot take it for a formula.
    """
    if isinstance(rules, Spot):
        return f"{HOLDEM}:board={rules.board},pot={rules.pot},stack={rules.stack}{_fingerprint(rules)}"
    name = "".join(name.split())
    with suppress(InputError):
        if named_rules(name) == rules and not name.lower().startswith(CUSTOM):
            return name
    return _spelled(rules) + (_fingerprint(rules) if rules.locks else "")


def needs_file(label: str) -> bool:
    """Whether `label` is of a spot or a locked game, which only its file can load."""
    return bool(re.match(rf"\s*({HOLDEM}\s*(:|$)|{CUSTOM}:.*,locks=)", label.lower()))


def rules_to_json(rules: Rules | Spot) -> tuple[str, dict[str, Any]]:
    """The kind of the rules, and their fields as plain data. Keywords at their default are left out."""
    values = {field.name: getattr(rules, field.name) for field in fields(rules)}
    values["locks"] = [asdict(lock) | {"strategy": dict(lock.strategy)} for lock in rules.locks]
    if isinstance(rules, Rules):
        return CUSTOM, {key: value for key, value in values.items() if not _is_default(rules, key)}
    names = rules.deck.hand_names
    ranges = [
        {hand: weight for hand, weight in zip(names, each, strict=True) if weight} for each in rules.ranges
    ]
    values |= {name: sizes.spelled() for name, sizes in values.items() if isinstance(sizes, Sizes)}
    values |= {"ranges": ranges, "rake": rules.rake and asdict(rules.rake)}
    unset = {field.name for field in fields(rules) if field.kw_only and not values[field.name]}
    return HOLDEM, {key: value for key, value in values.items() if key not in unset}


def rules_from_json(kind: str, values: dict[str, Any]) -> Rules | Spot:
    """The inverse of `rules_to_json`."""
    if kind not in KINDS:
        raise InputError(f"This release knows no games of the kind {kind[:40]!r}. Upgrade saddle-poker.")
    known = fields(KINDS[kind])
    needed = [field.name for field in known if not field.kw_only]
    if missing := [key for key in needed if key not in values]:
        raise InputError(
            f"The rules must give exactly the fields of their game, but lack {', '.join(missing)}."
        )
    require_keys(values, [field.name for field in known], (), "The rules")
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # they are about what users type
        return KINDS[kind](**values)


def _is_default(rules: Rules, key: str) -> bool:
    """Whether `key` is a keyword that need not be given."""
    defaults = {
        "hole_cards": 1,
        "board_cards": (0,) + (1,) * (rules.rounds - 1),
        "blinds": (0, 0),
        "first": (1,) * rules.rounds,
        "stacks": None,
        "ranking": replace(rules, ranking=AUTO, locks=()).ranking if key == "ranking" else None,
        "locks": (),
    }
    return key in defaults and getattr(rules, key) == defaults[key]


def _fingerprint(rules: Rules | Spot) -> str:
    digest = hashlib.sha256(json.dumps(rules_to_json(rules)).encode()).hexdigest()
    return (f",locks={len(rules.locks)}" if rules.locks else "") + f",id={digest[:12]}"


def _spelled(rules: Rules) -> str:
    values = rules_to_json(rules)[1]
    return f"{CUSTOM}:" + ",".join(f"{key}={_text(value)}" for key, value in values.items() if key != "locks")


def _text(value: Any) -> str:
    return "/".join(map(_text, value)) if isinstance(value, tuple) else str(value).removesuffix(".0")


def _custom_rules(name: str, options: dict[str, Any]) -> Rules:
    if "blinds" in options:
        options.setdefault("ante", 0)
    if missing := [key for key in OPTIONS if key not in options]:
        raise InputError(
            f"Cannot read the rules {name[:80]!r}, which lack {', '.join(missing)}. Write them as in "
            f"{_spelled(GAMES['leduc'])}."
        )
    return Rules(**options)


def _options(name: str, options: str, known: tuple[str, ...]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for option in re.split(r",(?!\s*[-+.\d])", options):  # a comma before a number continues a list
        if not option.strip():
            continue
        key, _, text = (part.strip() for part in option.partition("="))
        if key == "deck":
            raise InputError(f"There is no option deck. {SHORT_DECK}")
        if key not in known:
            raise unknown("option", key, known)
        if key in values:
            raise InputError(f"The option {key} is given twice in {name!r}.")
        if key in ("top", "ranking"):
            values[key] = text.upper()
        else:
            numbers = tuple(_number(key, part) for part in re.split("[,/]", text))
            values[key] = numbers if len(numbers) > 1 or key in ("bets", "board_cards") else numbers[0]
    return values


def _number(key: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        raise InputError(f"The option {key} needs a number, as in {key}=4, not {text!r}.") from None
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
