"""Writes a spot, or the rules of limit poker, as a TOML file that reads back as the same game."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from abstractions.formats.poker.as_json import rules_to_json
from abstractions.formats.poker.reading import MAX_LENGTH
from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.poker.rules.limit import Rules
from abstractions.poker.rules.sizes import ALL_IN, Size, Sizes
from abstractions.poker.rules.spot import Spot
from abstractions.support.arrays import Floats
from abstractions.support.errors import InputError
from abstractions.support.files import FilePath, atomic_write

WIDTH = 100  # beyond which a list gets a line for each entry


def write_toml(rules: Rules | Spot, path: FilePath) -> None:
    text = to_toml(rules)
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"As TOML this game takes {len(text):,} characters, and a game's file may have {MAX_LENGTH:,}. "
            "Solve it from the file that it is in."
        )
    with atomic_write(path, "w") as file:
        file.write(text)


def to_toml(rules: Rules | Spot) -> str:
    kind, values = rules_to_json(rules)
    locks, keys = values.pop("locks", []), dict[str, Any](game=kind)
    if isinstance(rules, Spot):
        values["ranges"] = [_range(each.unblocked, rules.deck) for each in rules.ranges]
        values["min_bet"] = None if rules.min_bet == (rules.chip or 1) else rules.min_bet
    for key, value in values.items():
        sizes = getattr(rules, key)
        keys |= _sizes(key, sizes, rules.rounds) if isinstance(sizes, Sizes) else {key: value}
    return "\n[[lock]]\n".join(map(_table, [keys, *locks]))


def _range(weights: Floats, deck: Deck) -> str | dict[str, float]:
    """A text, or a table if a weight exceeds 1. `AKs` stands for its four hands if they weigh the same."""
    kinds: dict[str, dict[str, float]] = defaultdict(dict)
    for hand, weight in zip(deck.hand_names, weights.tolist(), strict=True):
        suffix = "" if hand[0] == hand[2] else "s" if hand[1] == hand[3] else "o"
        kinds[hand[0] + hand[2] + suffix][hand] = weight
    entries: dict[str, float] = {}
    for kind in sorted(kinds, key=_order, reverse=True):
        alike = set(kinds[kind].values())
        entries |= {kind: alike.pop()} if len(alike) == 1 else kinds[kind]
    entries = {hands: weight for hands, weight in entries.items() if weight}
    if weights.max() > 1:
        return entries
    return ",".join(hands if weight == 1 else f"{hands}:{weight!r}" for hands, weight in entries.items())


def _order(kind: str) -> tuple[Any, ...]:
    """Pairs rank above other hands, and suited hands above offsuit ones."""
    high, low = (RANKS.index(rank) for rank in kind[:2])
    return high == low, high, low, kind[2:]


def _sizes(name: str, sizes: Sizes, rounds: int) -> dict[str, list[str | float]]:
    """Dotted keys for the lists, as few as say the same."""
    cells = {(player, street): each for player in sizes for street, each in sizes[player].items()}
    streets = {street for _, street in cells}
    if name == "donks" or sizes["player1"] == sizes["player2"]:
        lists = {f"{name}.{street}": each for (_, street), each in cells.items()}
        if len(set(lists.values())) == 1 and len(streets) >= rounds - (name == "donks"):
            lists = {name: next(iter(lists.values()))}
    else:
        lists = {f"{name}.{player}.{street}": each for (player, street), each in cells.items()}
    return {key: [_size(size) for size in each] for key, each in lists.items()}


def _size(size: Size) -> str | float:
    if not size.chips or size == ALL_IN:
        return str(size)
    return int(size.chips) if size.chips % 1 == 0 else f"{size}c"


def _table(keys: Mapping[str, Any]) -> str:
    lines = []
    for key, value in keys.items():
        if value is not None:
            text = _value(value)
            if len(text) > WIDTH and isinstance(value, list | tuple):
                text = "[\n" + "".join(f"    {_value(each)},\n" for each in value) + "]"
            lines.append(f"{key} = {text}\n")
    return "".join(lines)


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = [f"{_key(key)} = {_value(each)}" for key, each in value.items() if each is not None]
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=not str(value).isprintable())  # TOML spells these as JSON does


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)
