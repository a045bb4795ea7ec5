"""The rules of a poker game as plain data, which saved strategies and checkpoints hold as JSON."""

import warnings
from dataclasses import asdict, fields, replace
from typing import Any

from abstractions.poker.rules.limit import AUTO, Rules
from abstractions.poker.rules.sizes import Sizes
from abstractions.poker.rules.spot import Spot
from abstractions.support.checks import require_keys
from abstractions.support.errors import InputError, InputWarning

CUSTOM = "limit"  # the game whose options give all its rules
HOLDEM = "holdem"
KINDS: dict[str, type[Rules | Spot]] = {CUSTOM: Rules, HOLDEM: Spot}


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
