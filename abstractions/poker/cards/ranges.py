"""Ranges in the notation that players paste, such as `TT+, A5s-A2s, AsKh:0.5, [50]KQ,JT[/50]`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.support.arrays import Floats
from abstractions.support.checks import is_list, is_number, quote
from abstractions.support.errors import InputError

MAX_LENGTH = 200_000  # characters; every hand with a weight in full precision takes 40,000
MAX_WEIGHT = 1e9
EVERY_HAND = ("random", "any", "all", "100%", "*")
HINTS = {1: "K, Ks, J+ or J-K", 2: "AA, AKs, AKo, AK, TT+, A5s-A2s, AsKh or AKs:0.5"}

_RANK = f"[{RANKS.lower()}]"
_KIND = {1: f"({_RANK})()", 2: f"({_RANK}{_RANK})([so]?)"}


def range_weights(given: Any, deck: Deck) -> Floats:
    """The weight of each of `deck.hands`, from a text, a mapping of hands to weights, or the weights."""
    if isinstance(given, str):
        return parse_range(given, deck)
    if isinstance(given, Mapping):
        weights = np.zeros(len(deck.hands))
        for hands, weight in given.items():
            named = parse_range(str(hands), deck)
            weights = np.where(named > 0, named * _relative(weight, str(hands)), weights)
        return weights
    if is_list(given) and len(given) == len(deck.hands):
        return np.array([_relative(*pair) for pair in zip(given, deck.hand_names, strict=True)])
    raise InputError(
        f'A range is a text such as "TT+,AKs", a table of hands and weights, or {len(deck.hands):,} weights, '
        f"not {quote(given)}."
    )


def parse_range(text: str, deck: Deck) -> Floats:
    """The weight of each of `deck.hands`. Where entries overlap, the later one holds."""
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"A range may have {MAX_LENGTH:,} characters, not {len(text):,}. Name each hand once."
        )
    weights = np.zeros(len(deck.hands))
    for hands, weight in _entries(text):
        members = _members(hands, deck)
        if not members.any():
            raise InputError(
                f"{quote(hands)} is no hand of this deck of {deck.names[0]} to {deck.names[-1]}."
            )
        weights[members] = weight
    return weights


def _entries(text: str) -> Iterator[tuple[str, float]]:
    """The hands and the weight of each entry."""
    text = re.sub(" ?([-:]) ?| (?=[+%])", r"\1", " ".join(text.replace("–", "-").split()))
    if comma := re.search(r":0,\d\d*(?![^ ,;])", text):
        raise InputError(
            f"{quote(comma[0])} in the range may hold a decimal comma. Write a weight with a point, as in "
            "AA:0.75, or put a space after a comma that ends an entry."
        )
    group = None  # the weight of the open [50], if there is one
    for token in re.findall(r"\[[^\[\]]*\]?|[^ ,;\[]+", text):
        if token.startswith("["):
            group = _tag(token, group)
            continue
        hands, colon, weight = token.partition(":")
        if colon and group is not None:
            raise InputError(
                f"{quote(token)} has a weight of its own inside [{group * 100:g}]. Keep only one."
            )
        yield hands, _weight(weight, token) if colon else 1.0 if group is None else group
    if group is not None:
        raise InputError(
            f"[{group * 100:g}] in the range is never closed. End its hands with [/{group * 100:g}]."
        )


def _tag(token: str, group: float | None) -> float | None:
    """The weight of the group that is open after a tag such as `[50]` or `[/50]`."""
    if tag := re.fullmatch(r"\[ ?(/?) ?([\d.]+) ?%? ?\]", token):
        weight = _weight(f"{tag[2]}%", token)
        if group == (weight if tag[1] else None):
            return None if tag[1] else weight
    raise InputError(f"{quote(token)} is out of place in the range. Write a percentage as in [50]AA,KK[/50].")


def _weight(text: str, entry: str) -> float:
    with suppress(ValueError):
        weight = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 <= weight <= 1:
            return abs(weight)
    hint = "Write it as in AKs:0.5 or AKs:50%."
    if re.fullmatch(r"\d\d?(\.\d*)?|100", text):
        hint = f"For a percentage, write {text}% or {float(text) / 100:g}."
    raise InputError(f"The weight in {quote(entry)} must be from 0 to 1. {hint}")


def _relative(weight: Any, hands: str) -> float:
    if not is_number(weight, 0, MAX_WEIGHT):
        raise InputError(
            f"The weight of {quote(hands)} must be a number from 0 to {MAX_WEIGHT:g}, not {quote(weight)}."
        )
    return abs(float(weight))


def _members(entry: str, deck: Deck) -> NDArray[np.bool_]:
    """Whether each of `deck.hands` is among those that one entry names."""
    text, size = entry.lower(), deck.hole_cards
    if text in EVERY_HAND:
        return np.ones(len(deck.hands), np.bool_)
    text = text.replace("10", "t")
    if re.fullmatch(f"({_RANK}[shdc]){{{size}}}", text):
        return np.arange(len(deck.hands)) == deck.parse_hand(entry)
    found = re.fullmatch(rf"{_KIND[size]}(?:(\+)|-{_KIND[size]})?", text)
    if not found:
        raise InputError(f"Cannot read {quote(entry)} in the range. Write entries such as {HINTS[size]}.")
    letters, suited, plus, other, other_suited = found.groups()
    start = _ranks(letters)
    end = _highest(*start) if plus else _ranks(other or letters)
    if suited and start[0] == start[1]:
        raise InputError(f"A pair is neither suited nor offsuit. Leave the {suited} out of {quote(entry)}.")
    same_gap = start[0] - start[1] == end[0] - end[1]
    same_high = start[0] == end[0] > max(start[1], end[1])
    if not (same_gap or same_high) or (other and other_suited != suited):
        raise InputError(
            f"The ends of {quote(entry)} do not match. Write a span as in TT-77, A5s-A2s or T9s-54s."
        )
    ranks, suits = deck.rank[deck.hands], deck.suit[deck.hands]
    high, low = np.maximum(ranks[:, 0], ranks[:, -1]), np.minimum(ranks[:, 0], ranks[:, -1])
    members = (low >= min(start[1], end[1])) & (low <= max(start[1], end[1]))
    members &= high - low == start[0] - start[1] if same_gap else high == start[0]
    if suited:
        members &= (suits[:, 0] == suits[:, -1]) == (suited == "s")
    return members


def _ranks(letters: str) -> tuple[int, int]:
    """The higher and the lower rank."""
    ranks = [RANKS.index(letter) for letter in letters.upper()]
    return max(ranks), min(ranks)


def _highest(high: int, low: int) -> tuple[int, int]:
    """Where `+` ends. Pairs and connectors climb to the ace; in other hands only the kicker climbs."""
    ace = len(RANKS) - 1
    return (ace, ace - (high - low)) if high - low <= 1 else (high, high - 1)
