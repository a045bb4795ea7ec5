from dataclasses import replace

import pytest

from solver.bench.report import flops
from solver.bench.runs import Measurement, RunSpec, Uncertified
from solver.driver.result import Point
from solver.pages.document import Table

# Player 1's ev is certified to lie between 60 and 60.2.
OURS = Measurement(
    RunSpec("spot", "dcfr", 0.2),
    "converged",
    pot=100,
    seconds=10,
    peak_bytes=400_000_000,
    history=(Point(100, 10, 10, 10.2),),
)


def theirs(ev=60.1, method="rival", status="converged"):
    run, stated = RunSpec("spot", method, 0.2, outside=True), Uncertified("abc123", 4, 150, 0.1, ev)
    return Measurement(run, status, pot=100, seconds=30, peak_bytes=100_000_000, uncertified=stated)


def lines(section, *measurements):
    return [line for block in section(measurements) if isinstance(block, Table) for line in block.rows]


def test_ratios_are_the_programs_figures_over_ours_and_losses_are_listed():
    assert lines(flops.against_outside, OURS, theirs()) == [
        ["spot", "rival", "dcfr", "30 s", "10 s", "3×", "2×", "0.25×"]
    ]
    assert lines(flops.losses, OURS, theirs()) == [
        ["spot", "dcfr", "rival", "peak memory", "400 MB", "100 MB"]
    ]


@pytest.mark.parametrize(
    ("ev", "check"),
    [
        (60.2, "inside"),
        (60.39, "within its error"),
        (59.81, "within its error"),
        (60.41, "outside"),
        (59.79, "outside"),
    ],
)
def test_an_ev_that_its_exploitability_cannot_explain_gets_no_ratio(ev, check):
    assert lines(flops.ev_checks, OURS, theirs(ev))[0][3] == check
    assert (lines(flops.against_outside, OURS, theirs(ev))[0][-3:] == ["–"] * 3) == (check == "outside")


def test_only_runs_of_one_precision_that_did_not_fail_are_compared():
    compact = replace(OURS, run=replace(OURS.run, method="dcfr:precision=compact"))
    others = theirs(method="rival:precision=compact"), theirs(status="failed")
    assert [(pair.ours, pair.theirs) for pair in flops.pairs([OURS, compact, *others])] == [
        (compact, others[0])
    ]


def test_a_target_that_only_the_program_reached_is_a_loss_and_has_no_ratio():
    late = replace(OURS, status="time_limit")
    assert lines(flops.against_outside, late, theirs())[0][4:6] == ["> 10 s", "–"]
    assert lines(flops.losses, late, theirs())[0][3:] == ["time", "> 10 s", "30 s"]


def test_an_outside_exploitability_is_labelled():
    assert [line[4] for line in lines(flops.every_spot, OURS, theirs())] == [
        "0.1%",
        "0.1% (its own, uncertified)",
    ]
