"""Reads a poker strategy back from an export."""

from collections.abc import Sequence
from typing import IO, Any

import numpy as np

from abstractions import InputError, Rules
from abstractions.catalogue import game_label, named_rules
from abstractions.errors import place
from abstractions.poker import PokerGame
from solver.strategy.poker import csv_format, json_format
from solver.strategy.poker.assembly import Assembly
from solver.strategy.poker.entries import Entries
from solver.strategy.poker.meaning import Meaning
from solver.strategy.poker.rows import Holder, Rows
from solver.strategy.poker.strategy import PokerStrategy

Claim = tuple[str, str, Rules]  # the words for who names a game, its name and its rules


def read(file: IO[str], as_json: bool, game: Any, base: Any) -> PokerStrategy:
    """`game` and `base` are those of `load_strategy`."""
    claims = _claims([("game given", game), ("base", base)])
    rows = (json_format if as_json else csv_format).read(file)
    if not rows.number:
        raise InputError(f"The file has no {rows.unit}s of a strategy. Export it again.")
    return _assemble(rows, *_agreed([*_stated_games(rows), *claims]), base)


def _claims(given: Sequence[tuple[str, Any]]) -> list[Claim]:
    for role, each in given:
        if not isinstance(each, PokerGame | PokerStrategy | None):
            raise InputError(
                f"The file is of poker, but the {role} is {each.name}. They must be the same game."
            )
    return [(f"the {role} is", each.name, each.rules) for role, each in given if each]


def _stated_games(rows: Rows) -> list[Claim]:
    """Each spelling of the game in the file, with the row where it first appears."""
    codes: dict[str, int] = {}
    for cells, code in rows.holders.items():
        codes.setdefault(Holder(*cells).game.strip().lower(), code)
    codes.pop("", None)
    claims: list[Claim] = []
    for label, code in codes.items():
        where = f"{rows.unit} {rows.number[np.argmax(np.asarray(rows.holder) == code)]}"
        with place(where):
            claims.append((f"{where} is of" if claims else "the file is of", label, named_rules(label)))
        _agreed([claims[0], claims[-1]])
    return claims


def _agreed(claims: list[Claim]) -> tuple[str, Rules]:
    """The name and the rules of the game, on which all that names one must agree."""
    if not claims:
        raise InputError("The file does not say what game it is of. Name the game, with --game.")
    source, name, rules = claims[0]
    for other, other_name, other_rules in claims[1:]:
        if other_rules != rules:
            raise InputError(
                f"{source.capitalize()} {game_label(name, rules)}, but {other} "
                f"{game_label(other_name, other_rules)}. They must be the same game."
            )
    return name, rules


def _assemble(rows: Rows, name: str, rules: Rules, base: PokerStrategy | None) -> PokerStrategy:
    meaning = Meaning(rules)
    parts = [[Assembly(meaning, p, stage, base, rows.unit) for stage in range(rules.rounds)] for p in (0, 1)]
    for patch in Entries(rows, meaning):
        parts[patch.group.player][patch.group.stage].add(patch)
    tables = [[part.finish() for part in rounds] for rounds in parts]
    classes = [[labels for labels, _ in rounds] for rounds in tables]
    return PokerStrategy(name, rules, classes, [[behaviour for _, behaviour in rounds] for rounds in tables])
