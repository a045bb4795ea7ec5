import csv
import sys
from pathlib import Path

import pytest

from solver.bench.plan import plan
from solver.bench.report import files, tables
from solver.bench.running import supervisor
from solver.bench.runs import RunSpec

# Half of player 1's hands win and half lose. With a pot-sized bet the ev is 3/4 of the pot.
RIVER = """
game = "holdem"
board = "Ks9h5h2c3d"
pot = 100
stack = 100
ranges = ["AA,JJ", "QQ"]
bets = ["all-in"]
raises = []
"""


def test_a_program_is_timed_beside_a_real_solve(saddle, program, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "SECTIONS", (tables.all_runs,))
    Path("river.toml").write_text(RIVER)
    path = program(
        "begin(); say(iteration=9, seconds=5, exploitability=0.05, ev=75, precision=job['precision'])"
    )
    arguments = "bench flops river.toml --threads 1 --out r --json --outside", f"rival={path}"
    outcome = saddle(*arguments)
    ours, theirs = outcome.json["rows"]
    assert (outcome.code, ours["status"], theirs["status"]) == (0, "converged", "converged")
    assert ours["history"][-1]["lower"] <= 25 <= ours["history"][-1]["upper"] <= 25.2
    assert min(ours["sequences"], ours["build_seconds"]) > 0
    assert (theirs["gap"], theirs["uncertified"]["version"]) == (None, "abc123")
    summary = Path("r/summary.md").read_text()
    assert "| river.toml | rival | abc123 | inside | 4 | 75.000 |" in summary
    assert "0.05% (its own, uncertified)" in summary
    _, line = csv.DictReader(Path("r/runs.csv").read_text().splitlines())
    assert (line["gap"], line["uncertified_exploitability"]) == ("", "0.05")
    assert not any(str(tmp_path) in Path(file).read_text() for file in outcome.json["files"].values())

    again = saddle(*arguments)
    assert "2 of 2 runs are already" in again.err
    assert again.json["rows"] == outcome.json["rows"]


def test_the_suite_pairs_each_precision_and_keeps_the_largest_spot_to_itself():
    runs = plan(["flops"], None, {}, [f"rival={sys.executable}"]).suite.runs
    compact = ":precision=compact"
    assert [run.method for run in runs[:4]] == ["dcfr", "rival", f"dcfr{compact}", f"rival{compact}"]
    assert (runs[0].game, runs[0].gap) == ("standard-flop", pytest.approx(0.36))
    assert [(run.precision, run.max_iterations) for run in runs if run.game == "single-raised-flop"] == [
        ("compact", 10)
    ]
    assert len(runs) == 4 + 4 * 2 + 1


def test_some_spots_and_other_methods_can_be_chosen():
    (run,) = plan(["flops", "Wide-Turn"], "dcfr:alpha=2:precision=single", {}).suite.runs
    assert (run.game, run.options, run.precision) == ("wide-turn", "alpha=2", "single")


def test_the_supervisor_never_makes_the_game_of_a_spot(monkeypatch):
    monkeypatch.delattr(supervisor.games, "load")
    monkeypatch.setattr(supervisor, "WORKER", (sys.executable, "-c", ""))
    assert supervisor.supervise(RunSpec("single-raised-flop", "dcfr")).pot == 56


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("flops wide-trun", "Did you mean 'wide-turn'?"),
        ("flops leduc", "Unknown spot"),
        ("flops absent.toml", "Cannot read absent.toml"),
        ("flops wide-turn wide-turn", "Give one"),
        ("flops --methods dcfr:precision=half", "Unknown precision 'half'"),
        ("flops --outside rival", "NAME=PROGRAM"),
        ("flops --outside a:b=sh", "NAME=PROGRAM"),
        ("flops --outside DCFR=sh", "is taken"),
        ("flops --outside a=sh --outside a=sh", "is taken"),
        ("flops --outside rival=./locked.toml", "not an executable file"),
        ("flops locked.toml --outside rival=sh", "locks or rake"),
        ("kuhn --outside rival=sh", "belongs to one suite"),
        ("abstractions --outside rival=sh", "belongs to one suite"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(saddle, line, phrase):
    Path("locked.toml").write_text(RIVER + '[[lock]]\nhistory = []\nhands = "AA"\nstrategy = { check = 1 }\n')
    assert saddle(f"bench {line} --out r").refused(phrase)
    assert not Path("r").exists()
