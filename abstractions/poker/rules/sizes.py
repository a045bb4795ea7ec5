"""The sizes of bets and raises, by player and street."""

import itertools
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from abstractions.support.checks import is_list, is_number, quote
from abstractions.support.errors import InputError, place, unknown

PLAYERS, STREETS = ("player1", "player2"), ("flop", "turn", "river")
MAX_CHIPS = 10**9
MAX_SIZES = 100
DECIMAL = r"[0-9]{0,7}\.?[0-9]{1,17}"


class Size(NamedTuple):
    """One of three ways to size a wager. The other two fields are zero."""

    share: Fraction  # of the pot after calling, on top of the call
    chips: int  # on top of the call
    multiple: Fraction = Fraction(0)  # of the wager faced, in all

    def __str__(self) -> str:
        if self.share:
            return f"{_decimal(100 * self.share)}%"
        if self.multiple:
            return f"{_decimal(self.multiple)}x"
        return "all-in" if self == ALL_IN else str(self.chips)


ALL_IN = Size(Fraction(0), 1000 * MAX_CHIPS)  # more than any stack


class Sizes(Mapping[str, dict[str, tuple[Size, ...]]]):
    """Sizes by player and then by street, from one list or from tables of lists.

    The most specific list holds, and `default` holds where there is none.
    """

    def __init__(self, name: str, given: Any, default: tuple[str, ...], rounds: int) -> None:
        self._streets = STREETS[-max(rounds, 2) :]  # saved river spots list the turn too
        with place(name):
            lists = [(keys, _sizes(sizes)) for keys, sizes in _lists(given, ())]
            named = [street for street in STREETS if any(street in keys for keys, _ in lists)]
            if named and named[-1] not in STREETS[-rounds:]:
                raise InputError(
                    f"Sizes are given for the {named[-1]}, but the board has "
                    f"{'five' if rounds == 1 else 'four'} cards. Give the {STREETS[-rounds]}'s."
                )
            self._cells = {
                cell: _most_specific(lists, cell, _sizes(default))
                for cell in itertools.product(PLAYERS, self._streets)
            }
            if name == "bets" and (strays := [size for _, sizes in lists for size in sizes if size.multiple]):
                raise InputError(
                    f"{strays[0]} is a multiple of the wager faced, so it belongs in raises. For a multiple "
                    f'of the pot, write "{_decimal(100 * strays[0].multiple)}%".'
                )

    def __getitem__(self, player: str) -> dict[str, tuple[Size, ...]]:
        return {street: self._cells[player, street] for street in self._streets}

    def __iter__(self) -> Iterator[str]:
        return iter(PLAYERS)

    def __len__(self) -> int:
        return len(PLAYERS)

    def __hash__(self) -> int:
        return hash(tuple(self._cells.values()))

    def __repr__(self) -> str:
        return repr(self.spelled())

    def spelled(self) -> dict[str, dict[str, list[str]]]:
        return {
            player: {key: list(map(str, sizes)) for key, sizes in self[player].items()} for player in self
        }


def _lists(given: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each list in nested tables, with the keys that lead to it."""
    if not isinstance(given, Mapping):
        yield keys, given
        return
    choices = [key for kind in (PLAYERS, STREETS) if not set(kind) & set(keys) for key in kind]
    for key, inner in given.items():
        if str(key).lower() not in choices:
            raise unknown("player or street", str(key), choices)
        yield from _lists(inner, (*keys, key.lower()))


def _most_specific(
    lists: list[tuple[tuple[str, ...], tuple[Size, ...]]], cell: tuple[str, ...], default: tuple[Size, ...]
) -> tuple[Size, ...]:
    for depth in (2, 1, 0):
        found = {sizes for keys, sizes in lists if len(keys) == depth and set(keys) <= set(cell)}
        if len(found) > 1:
            raise InputError(f"Two lists apply to {' on the '.join(cell)}. Give one, as {'.'.join(cell)}.")
        if found:
            return found.pop()
    return default


def _sizes(given: Any) -> tuple[Size, ...]:
    if isinstance(given, str):  # a comma between digits may be a decimal mark, and is refused below
        given = re.split(r"(?<!\d),|,(?!\d)", given)
    sizes = given if is_list(given) and not isinstance(given, Size) else [given]
    if len(sizes) > MAX_SIZES:
        raise InputError(f"A list may have {MAX_SIZES} sizes, not {len(sizes):,}.")
    return tuple(sorted({_size(size) for size in sizes}, key=lambda size: (size == ALL_IN, size)))


def _size(given: Any) -> Size:
    if isinstance(given, float) and 0 < given <= 10:
        raise InputError(
            f"{given} is not a size: it may mean chips or pots. Write whole chips without a point, "
            f'or "{100 * given:g}%".'
        )
    if is_number(given, 1, MAX_CHIPS) and given == int(given):
        return Size(Fraction(0), int(given))
    text = str(given).strip().lower() if isinstance(given, str | Size) else ""
    if re.fullmatch("all[-_ ]?in", text):
        return ALL_IN
    if text == "pot":
        return Size(Fraction(1), 0)
    if re.fullmatch("[0-9]{1,10}", text) and 1 <= int(text) <= MAX_CHIPS:
        return Size(Fraction(0), int(text))
    if (percent := re.fullmatch(f"({DECIMAL}) *%", text)) and Fraction(percent[1]):
        return Size(Fraction(percent[1]) / 100, 0)
    if (times := re.fullmatch(f"({DECIMAL}) *[x×]", text)) and Fraction(times[1]) > 1:
        return Size(Fraction(0), 0, Fraction(times[1]))
    raise InputError(
        f'{quote(given)} is not a size. List each one as a share of the pot ("50%"), as whole chips (20), '
        'as "all-in", or for a raise as a multiple above 1 of the wager faced ("2.5x"). For none, give [].'
    )


def _decimal(number: Fraction) -> str:
    return f"{Decimal(number.numerator) / number.denominator:f}"
