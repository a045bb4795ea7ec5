"""A report as a CSV file, or as one HTML page with plots."""

import csv
from collections.abc import Sequence
from pathlib import Path

from abstractions import InputError
from abstractions.support.files import FilePath, atomic_write, check_writable
from solver.pages.document import Block, Heading, Paragraph, Table
from solver.pages.html import html
from solver.studies.reports.report import Report
from solver.studies.rows import Row, merged

SUFFIXES = (".csv", ".html", ".htm")
FIGURES = ("share", "equity", "ev")
DEFINITIONS = (
    "Equity is wins and half of the ties, over all runouts. EV is what the player expects to take from the "
    "pot, less what they still put in."
)


def check_destination(path: FilePath) -> None:
    """Refuses a path that cannot take a report. Call it before a long job."""
    if Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"A report is written to a .csv or .html file, not {path}. Choose another name.")
    check_writable(path)


def write_report(report: Report, path: FilePath) -> None:
    check_destination(path)
    with atomic_write(path, "w") as file:
        if Path(path).suffix.lower() != ".csv":
            file.write(_page(report))
            return
        writer = csv.writer(file, lineterminator="\n")  # every text is a category, cards or an action
        writer.writerow([report.key, *FIGURES, *report.actions])
        for name, *figures, frequency in report.rows:
            writer.writerow([name, *(f"{figure:.14g}" for figure in (*figures, *frequency))])


def table(key: str, rows: Sequence[Row], actions: Sequence[str]) -> Table:
    """The rows as people read them, rounded, and below them their average."""
    places = 1 if len(rows) <= 20 else 2 if len(rows) <= 200 else 3
    cells = [
        [name, f"{share:.{places}%}", f"{equity:.1%}", f"{ev:z,.2f}", *(f"{each:.1%}" for each in frequency)]
        for name, share, equity, ev, frequency in [*rows, merged("all", rows)]
    ]
    return Table([key, "share", "equity", "EV", *actions], cells)


def _page(report: Report) -> str:
    from solver.studies.reports.plots import cards_picture, groups_picture  # Matplotlib is slow to import

    title = f"{report.game} by {report.key}"
    blocks: list[Block] = [Heading(title, 1), Paragraph(f"{report.situation}.")]
    blocks += [Paragraph(" ".join([DEFINITIONS, *report.notes]))]
    sections = [(report.key, report.rows), *report.regroupings.items()]
    for key, rows in sorted(sections, key=lambda section: len(section[1]) > 52):  # a long table goes last
        plot = cards_picture(rows, report.place) if key == "card" else groups_picture(key, rows, report.place)
        blocks += [Heading(f"By {key}"), plot, table(key, rows, report.actions)]
    return html(title, blocks)
