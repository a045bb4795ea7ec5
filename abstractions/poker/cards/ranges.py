"""Ranges in the notation that players paste, such as `TT+, A5s-A2s, AsKh:0.5, [50]KQ,JT[/50]`."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.cards.deck import RANKS, SUITS, Deck
from abstractions.support.arrays import Floats, Ints
from abstractions.support.checks import is_list, is_number, quote
from abstractions.support.errors import InputError, InputWarning

MAX_LENGTH = 200_000  # characters; every hand with a weight in full precision takes 40,000
MAX_WEIGHT = 1e9
EVERY_HAND = ("random", "any", "all", "100%", "*")
HAND_ORDERS = ("libratus", "pio")  # of a list of weights. Libratus's is that of `Deck.hands`
HINTS = {1: "K, Ks, J+ or J-K", 2: "AA, AKs, AKo, AK, TT+, A5s-A2s, AsKh or AKs:0.5"}

_RANK = f"[{RANKS.lower()}]"
_END = {
    1: f"{_RANK}[shdc]?",
    2: f"{_RANK}{_RANK}[so]?|{_RANK}[shdc]{_RANK}[shdc]",
}  # of a span, by hole cards
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"


def range_weights(given: Any, deck: Deck, hand_order: str | None = None, name: str = "The range") -> Floats:
    """The weight of each of `deck.hands`, from a text, a mapping of hands to weights, or a list of weights.

    A list, or a text of nothing but weights, is in `hand_order`. Warnings call the range `name`.
    """
    if isinstance(given, str):
        if (numbers := _bare_weights(given, deck, hand_order)) is None:
            return parse_range(given, deck, name)
        given = numbers
    if isinstance(given, Mapping):
        weights = np.zeros(len(deck.hands))
        for hands, weight in given.items():
            named = parse_range(str(hands), deck)
            weights = np.where(named > 0, named * _relative(weight, str(hands)), weights)
        return weights
    if not is_list(given) or len(given) != len(deck.hands):
        raise InputError(
            f'A range is a text such as "TT+,AKs", a table of hands and weights, or {len(deck.hands):,} '
            f"weights, not {quote(given)}."
        )
    weights = np.zeros(len(deck.hands))
    order = _pio_order(deck) if hand_order == "pio" else np.arange(len(weights))
    weights[order] = [_relative(each, deck.hand_names[hand]) for each, hand in zip(given, order, strict=True)]
    if hand_order is None:
        warnings.warn(
            f"{name} is a list of weights, read in Libratus's order of hands (2s2h, 2s2d, 2s2c, 2s3s, ...). "
            'Set hand_order = "pio" if it is from PioSOLVER, or hand_order = "libratus" to confirm.',
            InputWarning,
            stacklevel=2,
        )
    return weights


def parse_range(text: str, deck: Deck, name: str = "") -> Floats:
    """The weight of each of `deck.hands`.

    Where entries give a hand different weights, the later one holds. If the range has a `name`, that is a
    warning, since solvers disagree on it.
    """
    _require_short(text)
    weights, clash = np.full(len(deck.hands), np.nan), ""
    for hands, weight in _entries(text):
        members = _members(hands, deck)
        if not members.any():
            raise InputError(
                f"{quote(hands)} is no hand of this deck of {deck.names[0]} to {deck.names[-1]}."
            )
        if not clash and (changed := np.flatnonzero(members & (abs(weights - weight) > 0))).size:
            hand, before = deck.hand_names[changed[0]], weights[changed[0]]
            clash = (
                f"{quote(hands)} overlaps an earlier entry, and changes {hand} from {before:g} to {weight:g}"
            )
        weights[members] = weight
    if name and clash:
        warnings.warn(
            f"{name}: {clash}. Here the later entry holds, but postflop-solver lets the first hold. Name "
            "each hand once to be sure.",
            InputWarning,
            stacklevel=2,
        )
    return np.nan_to_num(weights)


def _require_short(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"A range may have {MAX_LENGTH:,} characters, not {len(text):,}. Name each hand once."
        )


def _bare_weights(text: str, deck: Deck, hand_order: str | None) -> list[float] | None:
    """The numbers of a text that lists every hand's weight, as PioSOLVER copies it. Otherwise None."""
    _require_short(text)
    words = re.findall(r"[^\s,;\ufeff]+", text.lower())
    if len(words) < 100 or not all(re.fullmatch(rf"{_NUMBER}(e[-+]?[0-9]+)?", word) for word in words):
        return None
    if all(re.fullmatch("([2-9]|10){2}", word) for word in words):  # hands such as 22 and 98
        return None
    if len(words) != len(deck.hands):
        raise InputError(
            f"It is a list of {len(words):,} numbers, but a weight for each hand makes {len(deck.hands):,}. "
            "Write each weight with a decimal point, as in 0.5."
        )
    if hand_order is None:
        raise InputError(
            'It is a list of weights, and solvers order the hands differently. Set hand_order = "pio" if it '
            'is from PioSOLVER, or hand_order = "libratus".'
        )
    return [float(word) for word in words]


def _pio_order(deck: Deck) -> Ints:
    """The number among `deck.hands` of each of PioSOLVER's hands: 2d2c, 2h2c, 2h2d, 2s2c and so on."""
    cards = np.array(deck.parse("".join(rank + suit for rank in RANKS for suit in "cdhs")))
    return deck.hand_numbers(cards[np.column_stack(np.tril_indices(len(cards), -1))])


def _entries(text: str) -> Iterator[tuple[str, float]]:
    """The hands and the weight of each entry."""
    text = " ".join(text.replace("–", "-").replace("\ufeff", " ").split())
    text = re.sub(" ?([-:@]) ?| (?=[+%])", r"\1", text)
    if comma := re.search(r":0,\d\d*(?![^ ,;])", text):
        raise InputError(
            f"{quote(comma[0])} in the range may hold a decimal comma. Write a weight with a point, as in "
            "AA:0.75, or put a space after a comma that ends an entry."
        )
    group = None  # the weight of the open [50], if there is one
    front = None  # the weight of the latest 50: in front of an entry, if there is one
    for token in re.findall(r"\[[^\[\]]*\]?|[^ ,;\[]+", text):
        if token.startswith("["):
            group = _tag(token, group)
            continue
        entry = token
        if found := _weight_in_front(token, front is not None):
            front, entry = _weight(f"{found[1]}%", token), found[2]
        hands, mark, weight = entry.partition("@" if "@" in entry else ":")
        if bool(mark) + (group is not None) + (front is not None) > 1:
            other = (
                f"inside [{group * 100:g}]" if front is None and group else "beside one for several entries"
            )
            raise InputError(f"{quote(token)} has a weight of its own {other}. Keep only one.")
        if mark:
            yield hands, _weight(weight.removesuffix("%") + "%" if mark == "@" else weight, token)
        else:
            yield hands, next(each for each in (group, front, 1.0) if each is not None)
    if group is not None:
        raise InputError(
            f"[{group * 100:g}] in the range is never closed. End its hands with [/{group * 100:g}]."
        )


def _weight_in_front(token: str, expected: bool) -> re.Match[str] | None:
    """The percentage and the entry of `24:A4o`.

    In `25:22`, either side may be the hand. It is read this way only if `expected`, as after another such.
    """
    found = re.fullmatch(f"({_NUMBER})%?:(.+)", token)
    if found and re.fullmatch("([2-9]|10){1,2}", found[1]):  # which may also be a hand
        names_hands = re.fullmatch(
            rf"(?i){_RANK}{{2}}[-+so].*|[tjqka].*|[2-9][tjqkashdc].*|random|\*", found[2]
        )
        return found if names_hands or (expected and re.fullmatch("[2-9]{2}", found[2])) else None
    return found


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
    found = re.fullmatch(rf"({_END[size]})(?:(\+)|-({_END[size]}))?", text)
    if not found:
        raise InputError(f"Cannot read {quote(entry)} in the range. Write entries such as {HINTS[size]}.")
    (start, suits), (end, other_suits) = _span_end(found[1]), _span_end(found[3] or found[1])
    if found[2]:
        end = _highest(*start)
    suffixes = {suits, other_suits} - {""}  # that of one end holds for both
    same_gap = start[0] - start[1] == end[0] - end[1]
    same_high = start[0] == end[0] > max(start[1], end[1])
    if not (same_gap or same_high) or len(suffixes) > 1:
        raise InputError(
            f"The ends of {quote(entry)} do not match. Write a span as in TT-77, A5s-A2s or T9s-54s."
        )
    suits = suits or other_suits
    if size == 2 and len(suits) == 1 and start[0] == start[1]:
        raise InputError(f"A pair is neither suited nor offsuit. Leave the {suits} out of {quote(entry)}.")
    ranks = deck.rank[deck.hands]
    high, low = ranks[:, -1], ranks[:, 0]
    members = (low >= min(start[1], end[1])) & (low <= max(start[1], end[1]))
    members &= high - low == start[0] - start[1] if same_gap else high == start[0]
    return members & _has_suits(suits, deck) if suits else members


def _span_end(text: str) -> tuple[tuple[int, int], str]:
    """The higher and the lower rank of `ak`, `aks` or `askh`, and its suffix or its suits in that order."""
    ranks = [RANKS.index(letter.upper()) for letter in re.findall(_RANK, text)]
    suits = re.sub(_RANK, "", text)
    if len(suits) == 2:  # in a pair, the order of `Deck.hands` reversed
        cards = sorted(zip(ranks, map(SUITS.index, suits), strict=True), reverse=True)
        suits = "".join(SUITS[suit] for _, suit in cards)
    return (max(ranks), min(ranks)), suits


def _has_suits(suits: str, deck: Deck) -> NDArray[np.bool_]:
    """Whether each hand is suited (`s`), is offsuit (`o`), or has these suits, the higher card's first."""
    held = deck.suit[deck.hands]
    if len(suits) == deck.hole_cards:
        return np.all(held[:, ::-1] == [SUITS.index(suit) for suit in suits], axis=1)
    suited: NDArray[np.bool_] = held[:, 0] == held[:, 1]
    return suited if suits == "s" else ~suited


def _highest(high: int, low: int) -> tuple[int, int]:
    """Where `+` ends. Pairs and connectors climb to the ace; in other hands only the kicker climbs."""
    ace = len(RANKS) - 1
    return (ace, ace - (high - low)) if high - low <= 1 else (high, high - 1)
