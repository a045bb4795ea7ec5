import io

import pytest
from rich.console import Console

from solver.cli.display.forecast import Forecast
from solver.cli.display.progress import Bar, Lines
from solver.driver.result import Point

FORECAST = Forecast(1e-8, geometric=True)


def test_plain_lines_are_sparse_but_never_stop():
    console, history = Console(file=io.StringIO()), []
    lines = Lines(console)
    for iteration in range(10_000):
        history.append(Point(iteration, iteration / 100, 0.0, 1.0))
        lines.update(history, FORECAST)
    assert 4 <= console.file.getvalue().count("\n") <= 10


def test_the_bar_shows_the_gap_and_the_time_left():
    console, bar = Console(file=io.StringIO(), width=80), Bar()
    bar.update([Point(i, 3600.0 * i, 0.0, 10.0**-i) for i in range(5)], FORECAST)
    console.print(bar)
    assert all(text in console.file.getvalue() for text in ("50%", "gap 1.00e-04", "about 3 h 53 min left"))


def test_only_a_terminal_gets_the_bar(saddle, monkeypatch):
    plain = saddle("solve leduc --json")
    monkeypatch.setenv("FORCE_COLOR", "1")
    live = saddle("solve leduc --json")
    assert "\x1b" not in plain.err and "iteration 0: gap" in plain.err
    assert "\x1b[?25l" in live.err and "iteration 0: gap" not in live.err
    assert live.json["gap"] == plain.json["gap"]


@pytest.mark.parametrize("terminal", [False, True])
def test_an_abstracted_solve_shows_its_gap_as_abstract(saddle, monkeypatch, terminal):
    if terminal:
        monkeypatch.setenv("FORCE_COLOR", "1")
    shown = saddle("solve leduc --abstraction potential:2,4 --json").err.partition("Target:")[2]
    assert shown.count("abstract gap") == shown.count(" gap") > 1
