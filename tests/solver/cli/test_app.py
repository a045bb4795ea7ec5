import os
import subprocess
import sys
import warnings
from importlib import metadata

import pytest

import abstractions


def test_help_imports_neither_numba_nor_cvxpy():
    command = [sys.executable, "-X", "importtime", "-m", "solver", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "cvxpy", "scipy"}
    assert all(name in run.stdout for name in ("solve", "info", "matrices", "evaluate", "export"))


def test_version(saddle):
    assert saddle("--version") == (0, f"saddle {metadata.version('saddle-poker')}\n", "")


@pytest.mark.parametrize(
    ("line", "nearest"),
    [
        ("slove kuhn", "'solve'"),
        ("solve kuhn --treads 2", "--threads"),
        ("solve khun", "Did you mean 'kuhn'"),
        ("info leduc:rnaks=4", "Did you mean 'ranks'"),
        ("solve kuhn --method imp", "Did you mean 'ipm'"),
        ("evaluate unifrom --game kuhn", "Did you mean 'uniform'"),
    ],
)
def test_a_misspelling_gets_the_nearest_name(saddle, line, nearest):
    assert saddle(line).refused(nearest)


@pytest.mark.parametrize("name", ["[/bold]", "[red]x", ":smile:"])
def test_text_from_the_user_is_not_markup(saddle, name):
    assert saddle("info kuhn --abstraction", name).refused(name)


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [(MemoryError, 2, "memory ran out"), (KeyboardInterrupt, 130, "Interrupted.")],
)
def test_a_failure_outside_a_solve_is_an_exit_code(saddle, monkeypatch, error, code, message):
    def fail(*_, **options):
        raise error

    monkeypatch.setattr("solver.cli.commands.info.load_or_count", fail)
    outcome = saddle("info kuhn")
    assert outcome.code == code
    assert message in outcome.err


def test_closed_pipes_do_not_stop_the_job(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "solver", "solve", "kuhn", "--out", tmp_path / "kuhn.saddle"]
    run = subprocess.run(command, stdout=writer, stderr=writer)
    os.close(writer)
    assert run.returncode == 0
    assert (tmp_path / "kuhn.saddle").exists()


@pytest.mark.parametrize("command", ["", "solve", "export", "bench"])
def test_the_help_shows_no_value_after_a_flag(saddle, command):
    text = saddle(f"{command} --help").out
    assert "--help" in text and "<bool>" not in text


def test_a_warning_is_one_plain_line_and_is_shown_once(saddle, monkeypatch):
    game, message = abstractions.load("kuhn"), "[red]Odd\ninput" + " indeed" * 20

    def load(*_, **options):
        warnings.warn(message, abstractions.InputWarning, stacklevel=1)
        warnings.warn(message, abstractions.InputWarning, stacklevel=2)
        return game

    monkeypatch.setattr("solver.cli.commands.solve.load_or_count", load)
    outcome = saddle("solve kuhn --json")
    assert (outcome.code, outcome.json["status"], outcome.err.count("Odd")) == (0, "converged", 1)
    assert outcome.err.splitlines()[0] == "Warning: [red]Odd input" + " indeed" * 20
