"""Puts a report together, and writes its files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from abstractions.support.files import atomic_write
from solver.bench.ledger import FILE, Ledger
from solver.bench.report import comparisons, plots, tables, words
from solver.bench.report.document import Block, Heading, Paragraph, Picture, Section, Table
from solver.bench.report.html import html
from solver.bench.report.markdown import IMAGES, markdown
from solver.bench.report.spreadsheet import history_csv, runs_csv
from solver.bench.suites.named import Suite

SECTIONS: tuple[Section, ...] = (
    plots.gap_against_time,
    comparisons.against_peers,
    comparisons.losses,
    comparisons.crossovers,
    tables.times_to_gaps,
    plots.gap_against_iterations,
    plots.growth,
    plots.peak_memory,
    tables.all_runs,
    tables.notes,
)


def write_report(suite: Suite, ledger: Ledger, folder: Path) -> dict[str, Path]:
    """Returns the files by kind."""
    title = f"Saddle benchmark: {suite.name}"
    blocks = [Heading(title, 1), *_opening(suite, ledger)]
    blocks += [block for section in (*suite.sections, *SECTIONS) for block in section(ledger.rows)]
    blocks += _machine(ledger)
    write_pictures(blocks, folder)
    return {
        "report": write_file(folder / "report.html", html(title, blocks)),
        "summary": write_file(folder / "summary.md", markdown(blocks)),
        "runs": write_file(folder / "runs.csv", runs_csv(ledger.rows)),
        "histories": write_file(folder / "histories.csv", history_csv(ledger.rows)),
        "results": folder / FILE,
    }


def _opening(suite: Suite, ledger: Ledger) -> Iterator[Block]:
    yield Paragraph(
        f"{suite.about} A gap is the distance between the bounds on a game's value, in its own units: chips "
        "a hand in poker. Every gap here comes from Saddle's exact best responses to the strategies that a "
        "solver returned."
    )
    if waiting := sum(ledger.find(run.game, run.method) is None for run in suite.runs):
        yield Paragraph(
            f"This report is incomplete: {waiting} of {len(suite.runs)} runs are still to be made."
        )


def _machine(ledger: Ledger) -> Iterator[Block]:
    runs = [row.run for row in ledger.rows if not row.source]
    if runs:
        threads = {str(run.threads or "one for each core") for run in runs}
        caps = {
            words.size(run.memory_limit) if run.memory_limit else "all that was available" for run in runs
        }
        facts = {"threads": ", ".join(sorted(threads)), "memory cap": ", ".join(sorted(caps))}
        yield Heading("Machine and versions")
        yield Table(["what", "which"], list((facts | ledger.environment).items()), 2)
    if len(runs) < len(ledger.rows):
        yield Paragraph("A method with a file's name beside it was timed where that file was made.")


def write_pictures(blocks: Iterable[Block], folder: Path) -> None:
    (folder / IMAGES).mkdir(exist_ok=True)
    for block in blocks:
        if isinstance(block, Picture):
            write_file(folder / IMAGES / f"{block.name}.png", block.png)


def write_file(path: Path, content: str | bytes) -> Path:
    with atomic_write(path) as file:  # a file's name may hold bytes that are no text
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
    return path
