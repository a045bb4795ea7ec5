"""The CSV export, with one row an action, and how to read it back from a spreadsheet."""

from typing import IO

from abstractions.support.csv_table import Table
from solver.formats.poker.listings import Listings
from solver.formats.poker.rows import TRUTH, HandCells, Rows

REQUIRED = ("player", "board", "history", "hand", "action", "probability")
FIGURES = ("equity", "ev", "action_ev", "reached")


def write(file: IO[str], game: str, listings: Listings) -> None:
    """Writes a row for each action. It joins the cells itself, which is faster than `csv.writer`."""
    expanded, game = listings.suits is None, _quoted(game)
    columns = [*REQUIRED, "reach", *["hands", "suits"] * (not expanded), "game", *FIGURES]
    file.write(",".join(columns + ["weight"] * listings.weighted) + "\n")
    for player, board, history, actions, situations in listings:
        start, lines, numbered = f"{player},{board},{_quoted(history)},", [], list(enumerate(actions))
        for hand, hands, weight, reach, reached, equity, ev, mix, values in situations:
            whom = "" if expanded else f"{hands},{listings.suits},"
            middle = f",{reach!r},{whom}{game},{equity:.12g},{ev:.12g},"
            end = f",{TRUTH[reached]},{weight!r}\n" if listings.weighted else f",{TRUTH[reached]}\n"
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
