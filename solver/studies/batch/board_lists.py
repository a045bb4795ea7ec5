"""Reads a list of boards, perhaps with weights, from the command line or from a file."""

import io
import math
import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from abstractions import InputError
from abstractions.poker.cards.deck import RANKS, SUITS, Deck
from abstractions.support.checks import quote
from abstractions.support.csv_table import TITLE_ROWS, Table
from abstractions.support.errors import place
from abstractions.support.files import open_input

DECK = Deck(RANKS, len(SUITS))
MAX_LENGTH = 5_000_000  # characters; a report of all 22,100 flops takes about 3,000,000
MAX_WEIGHT = 1e9
OPTION = "--boards"
_NUMBER = r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?%?"
_COMMENT = r"#(?!N/A|[A-Z/0]+[!?]|[,;\t]).*"  # but not a spreadsheet's #REF!, or a column called #
_HEADER = r'(?i)(?:^|[,;\t|]) *"?(boards?|flops?)"? *(?:$|[,;\t|])'


class _Entry(NamedTuple):
    where: str  # such as `line 3`
    cards: str
    weight: float | None = None


def read_boards(given: str, length: int | None) -> dict[str, float]:
    """The weight of each board, from a list such as `Ks7h2d,Jh8h3h` or from the file of that name.

    Each board has `length` cards, or if that is None, as many as the first.
    """
    if not (os.path.lexists(given) or re.search(r"[/\\]|\.[A-Za-z]", given)):
        return _checked(_entries(given, OPTION, length), length)
    with open_input(given, "r") as file:
        text = file.read(MAX_LENGTH + 1)
    with place(given):
        if len(text) > MAX_LENGTH:
            raise InputError(f"A list of boards may have {MAX_LENGTH:,} characters. Give a shorter file.")
        return _checked(_file_entries(text, length), length)


def _file_entries(text: str, length: int | None) -> Iterator[_Entry]:
    lines = [re.sub(_COMMENT, "", line) for line in text.splitlines()]
    for number, line in enumerate(lines[:TITLE_ROWS]):
        if header := re.search(_HEADER, line):
            if not re.search(_HEADER, next((each for each in lines[number + 1 :] if each.strip()), "")):
                yield from _table_entries(lines, number, header[1].lower(), length)
                return
        elif re.match(r"""(?i)[\s"'\[,;]*(([2-9tjqka]|10)[shdc♠♥♦♣][\s,]*){3}""", line):
            break  # a board, so any header below is out of place
    for number, line in enumerate(lines, 1):
        yield from _entries(line, f"line {number}", length)


def _table_entries(lines: list[str], header: int, column: str, length: int | None) -> Iterator[_Entry]:
    """The rows below `lines[header]`, which names the boards' `column` and perhaps one of weights."""
    names = re.findall(r"[^\s,;|\"]+", lines[header].lower())
    if len(names) == 1:  # a heading over a plain list
        for number, line in enumerate(lines[header + 1 :], header + 2):
            yield from _entries(line, f"line {number}", length) if line != lines[header] else ()
        return
    if "weight" not in names and (near := [name for name in names if re.match("weight|count|freq", name)]):
        raise InputError(f"row {header + 1}: If {near[0]} is the column of weights, name it weight.")
    text = "\n".join([""] * header + lines[header:])
    rows = list(Table(io.StringIO(text), "a list of boards", [column]).rows(column, "weight"))
    # A spreadsheet that separates by semicolons, or writes decimal commas, may group thousands with points.
    commas = ";" in lines[header] or any("," in weight for _, (_, weight) in rows)
    for number, (cards, weight) in rows:
        if cards.strip() or weight.strip():
            with place(where := f"row {number}"):
                given = _weight(weight.strip(), commas) if weight.strip() else None
            yield _Entry(where, cards, given)


def _entries(line: str, where: str, length: int | None) -> list[_Entry]:
    """The boards of one line. A board is one word or a word for each card, and a number is its weight."""
    entries: list[_Entry] = []
    with place(where):
        for word in re.findall(r"""[^\s,;:|"'\[\]]+""", line):
            last = entries[-1] if entries and entries[-1].weight is None else None
            if re.fullmatch(_NUMBER, word):
                if last is None:
                    raise InputError(
                        f"The number {quote(word)} follows no board. Write a board and then its weight, with "
                        "a decimal point, as in Ks7h2d:0.5."
                    )
                entries[-1] = last._replace(weight=_weight(word))
            elif _count(word) < 3 and last and _count(last.cards) < (length or 5):
                entries[-1] = last._replace(cards=last.cards + word)
            else:
                entries.append(_Entry(where, word))
    return entries


def _count(cards: str) -> int:
    try:
        return len(DECK.parse(cards))
    except InputError as error:
        raise InputError(
            f"{error} List boards such as Ks7h2d, or give `all` or a file. In a file, begin a title with #."
        ) from None


def _weight(text: str, decimal_commas: bool = False) -> float:
    if decimal_commas and re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        raise InputError(
            f"The weight {text} is ambiguous, as its mark may group thousands. Write thousands without a "
            "mark, and a fraction with more or fewer than three decimals."
        )
    number = text.replace(",", ".")
    weight = float(number.removesuffix("%")) if re.fullmatch(_NUMBER, number) else math.nan
    if not 1 / MAX_WEIGHT <= weight <= MAX_WEIGHT:
        raise InputError(
            f"A weight is a number from {1 / MAX_WEIGHT:g} to {MAX_WEIGHT:g}, not {quote(text)}. "
            "To skip a board, leave it out."
        )
    return weight / 100 if text.endswith("%") else weight


def _checked(entries: Iterable[_Entry], length: int | None) -> dict[str, float]:
    boards: dict[frozenset[int], _Entry] = {}
    for entry in entries:
        with place(entry.where):
            cards = DECK.parse(entry.cards)
            length = length or min(max(len(cards), 3), 5)
            if len(cards) != length:
                raise InputError(
                    f"{quote(entry.cards)} has {len(cards)} card{'s' * (len(cards) != 1)}, but the boards of "
                    f"this spot have {length}."
                )
            if first := boards.get(frozenset(cards)):
                spelling = f" as {first.cards}" * (first.cards != DECK.spell(cards))
                earlier = f", first{spelling}{f' in {first.where}' * (first.where != entry.where)}"
                raise InputError(
                    f"The board {DECK.spell(cards)} is listed twice{earlier.removesuffix(', first')}. "
                    "List it once, with a weight if it counts double."
                )
            first = next(iter(boards.values()), entry)
            if (entry.weight is None) != (first.weight is None):
                raise InputError(
                    f"Only one of {first.cards} and {DECK.spell(cards)} has a weight. Give one to every "
                    "board, or to none."
                )
        boards[frozenset(cards)] = entry._replace(cards=DECK.spell(cards))
    if not boards:
        raise InputError("There are no boards. List some, as in Ks7h2d,Jh8h3h.")
    return {entry.cards: entry.weight or 1.0 for entry in boards.values()}
