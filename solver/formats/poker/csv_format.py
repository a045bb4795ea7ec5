"""The CSV export, with one row an action, and how to read it back from a spreadsheet."""

from collections.abc import Iterable
from typing import IO

from abstractions.support.csv_table import Table
from solver.formats.poker.listings import Heading, Listing
from solver.formats.poker.rows import TRUTH, HandCells, Rows

REQUIRED = ("player", "board", "history", "hand", "action", "probability")
FIGURES = ("equity", "ev", "action_ev", "reached")
OF_SPOTS = ("weight", "category", "draws")


def write(file: IO[str], heading: Heading, listings: Iterable[Listing]) -> None:
    """Writes a row for each action. It joins the cells itself, which is faster than `csv.writer`."""
    expanded, game = heading.suits is None, _quoted(heading.game)
    columns = [*REQUIRED, "reach", *["hands", "suits"] * (not expanded), "game", *FIGURES]
    file.write(",".join([*columns, *OF_SPOTS * heading.spot]) + "\n")
    for player, board, history, actions, situations in listings:
        start, lines, numbered = f"{player},{board},{_quoted(history)},", [], list(enumerate(actions))
        for hand, hands, weight, category, draws, reach, reached, equity, ev, mix, values in situations:
            whom = "" if expanded else f"{hands},{heading.suits},"
            middle = f",{reach!r},{whom}{game},{equity:.12g},{ev:.12g},"
            more = f",{weight!r},{category},{_quoted(', '.join(draws))}" if heading.spot else ""
            end = f",{TRUTH[reached]}{more}\n"
            for number, action in numbered:
                lines.append(f"{start}{hand},{action},{mix[number]!r}{middle}{values[number]:.12g}{end}")
        file.write("".join(lines))


def _quoted(cell: str) -> str:
    return f'"{cell}"' if "," in cell else cell


def read(file: IO[str]) -> Rows:
    rows = Rows("row")
    table = Table(file, "an exported strategy", REQUIRED)
    hand = HandCells._fields.index("hand")
    for number, cells in table.rows(*HandCells._fields, "history", "action", "probability"):
        if cells[hand].strip() or cells[-2].strip():  # empty rows, totals and notes have no hand or action
            rows.add(number, cells[:-3], cells[-3:-1], cells[-1])
    return rows
