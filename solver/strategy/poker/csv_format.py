"""The CSV export, with one row an action, and how to read it back from a spreadsheet."""

from typing import IO

from abstractions.formats.table import Table
from solver.strategy.poker.nodes import Nodes
from solver.strategy.poker.rows import Holder, Rows

REQUIRED = ("player", "board", "history", "hand", "action", "probability")


def write(file: IO[str], game: str, nodes: Nodes) -> None:
    """Joins the cells itself, which is faster than `csv.writer`. Only `game` can need quotes."""
    expanded, game = nodes.suits is None, f'"{game}"' if "," in game else game
    file.write(",".join([*REQUIRED, "reach", *([] if expanded else ["hands", "suits"]), "game"]) + "\n")
    for node in nodes:
        start, lines = f"{node.player},{node.board},{node.history},", []
        for hand, hands, mix, reach in zip(
            node.hand, node.hands, node.probabilities, node.reach, strict=True
        ):
            end = f",{reach!r},{game}\n" if expanded else f",{reach!r},{hands},{nodes.suits},{game}\n"
            for number, action in enumerate(node.actions):
                lines.append(f"{start}{hand},{action},{mix[number]!r}{end}")
        file.write("".join(lines))


def read(file: IO[str]) -> Rows:
    rows = Rows("row")
    table = Table(file, "an exported strategy", REQUIRED)
    hand = Holder._fields.index("hand")
    for number, cells in table.rows(*Holder._fields, "history", "action", "probability"):
        if cells[hand].strip() or cells[-2].strip():  # empty rows, totals and notes have no hand or action
            rows.add(number, cells[:-3], cells[-3:-1], cells[-1])
    return rows
