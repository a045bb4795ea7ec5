"""The charts of a push-fold strategy in the terminal."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from solver.analysis.push_fold import SIDE, Chart

KEY = "A hand's name means always, a dot never. Suited hands lie above the diagonal."


def charts_table(charts: Sequence[Chart]) -> Table:
    """The charts, one below the other, and the key to them."""
    stacked = Table.grid()
    for chart in charts:
        stacked.add_row(Text(f"{chart.title} {chart.share:.1%} of hands", style="bold"))
        stacked.add_row(_grid(chart))
        stacked.add_row("")
    stacked.add_row(KEY)
    return stacked


def _grid(chart: Chart) -> Table:
    ranks = [pair[0] for pair in chart.hands[:: SIDE + 1]]
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="bold")
    for _ in ranks:
        grid.add_column(min_width=3)
    grid.add_row("", *ranks, style="bold")
    cells = list(map(_cell, chart.hands, chart.frequency))
    for row, rank in enumerate(ranks):
        grid.add_row(rank, *cells[SIDE * row : SIDE * (row + 1)])
    return grid


def _cell(hand: str, frequency: float) -> Text:
    percent = round(100 * frequency)
    if percent == 100:
        return Text(hand, style="green")
    return Text(f"{percent}%", style="yellow") if percent else Text(".", style="dim")
