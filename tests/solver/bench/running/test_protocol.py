import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abstractions import Spot
from solver.bench.running import protocol
from solver.bench.runs import Measurement, RunSpec
from solver.bench.suites.spots import SPOTS

RUN = RunSpec("spot", "rival", gap=0.2, time_limit=10, threads=3, max_iterations=50, outside=True)
COMPLETE = {"version": "1", "decisions": 4, "iteration": 7, "seconds": 2, "exploitability": 0.1, "ev": -3}


def read(**values):
    return protocol.after_line(Measurement(RUN, "solving"), json.dumps(values).encode(), 4)


def test_a_job_spells_out_every_decision_and_stops_at_a_called_all_in():
    spot = Spot("Ks9h5h2c", 100, 120, ["AsAd,KsKd", "QhQd:0.5"], ["50%"], ["all-in"])
    job = json.loads(json.dumps(protocol.job(spot, RUN)))
    tree = {each["history"]: (each["player"], each["actions"]) for each in job.pop("decisions")}
    assert tree[""] == (1, ["check", "bet 50"])
    assert tree["check,bet 50"] == (1, ["fold", "call", "all-in"])
    assert tree["bet 50,call/check"] == (2, ["check", "all-in"])
    assert tree["check,check/bet 50,all-in"] == (1, ["fold", "call"])
    assert len(tree) == 6 + 6 + 2 * 4  # the turn, the river after two checks, and two after a called bet
    assert job == {
        **{"protocol": 1, "board": "Ks9h5h2c", "pot": 100, "stack": 120},
        "ranges": [{"AsAd": 1}, {"QhQd": 0.5}],
        **{"exploitability": 0.1, "max_iterations": 50, "time_limit": 10, "threads": 3, "precision": "auto"},
    }


def test_a_job_keeps_to_the_cap():
    spot = Spot("Ks9h5h2c3d", 10, 1000, ["AA", "QQ"], ["100%"], ["100%"], cap=2)
    tree = {each["history"]: [*each["actions"]] for each in protocol.job(spot, RUN)["decisions"]}
    assert (tree["bet 10"], tree["bet 10,raise 40"]) == (["fold", "call", "raise 40"], ["fold", "call"])


@pytest.mark.parametrize(
    ("name", "decisions"), [("standard-flop", 194), ("wide-turn", 108), ("full-range-river", 60)]
)
def test_the_decisions_are_as_many_as_postflop_solver_has(name, decisions):
    assert len(protocol.job(SPOTS[name](), RUN)["decisions"]) == decisions


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, "converged"),
        ({"exploitability": 0.11}, "stalled"),
        ({"exploitability": 0.11, "iteration": 50}, "iteration_limit"),
        ({"exploitability": 0.11, "seconds": 10}, "time_limit"),
    ],
)
def test_the_status_follows_from_the_last_figures(changes, status):
    assert protocol.final_status(read(**COMPLETE | changes)) == status


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"decisions": 5}, "5 decisions, and the job 4"),
        ({"decisions": True}, "decisions must be a whole number"),
        ({"version": 2}, "version must be a text"),
        ({"seconds": "2"}, "seconds must be a finite number"),
        ({"seconds": 0}, "above 0"),
        ({"exploitability": -1}, "exploitability is out of range"),
        ({"ev": float("nan")}, "ev is out of range"),
        ({"iteration": 10**400}, "iteration is out of range"),
    ],
)
def test_a_wrong_value_is_named(changes, phrase):
    with pytest.raises(protocol.ProtocolError, match=phrase):
        protocol.final_status(read(**COMPLETE | changes))


@pytest.mark.parametrize("key", COMPLETE)
def test_every_figure_is_required(key):
    with pytest.raises(protocol.ProtocolError, match=key):
        protocol.final_status(read(**{name: value for name, value in COMPLETE.items() if name != key}))


VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.lists(st.integers())
OBJECTS = st.dictionaries(st.sampled_from([*protocol.KEYS, "other"]), VALUES)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.binary() | OBJECTS.map(lambda values: json.dumps(values).encode()))
def test_any_line_is_refused_or_can_be_saved(line):
    try:
        measurement = protocol.after_line(Measurement(RUN, "solving"), line, 4)
    except protocol.ProtocolError:
        return
    assert (
        Measurement.from_json(json.loads(json.dumps(measurement.to_json(), allow_nan=False))) == measurement
    )
