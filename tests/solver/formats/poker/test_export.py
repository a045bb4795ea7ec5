import dataclasses
import json
import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import abstractions
import solver
from abstractions import Game, InputError, Rules
from solver.formats.reading import load_strategy
from solver.formats.writing import export
from tests import naive
from tests.generators import random_strategy, seeds, small_rules
from tests.solver.strategy.poker.helpers import assert_same, exported, policy_of_rows, sample

THREE_ROUNDS = "rhode-island:ranks=2,suits=3,cap=1"


def test_the_columns_and_the_first_row(tmp_path):
    export(solver.Strategy.uniform(abstractions.load("leduc")), tmp_path / "a.CSV")
    header, first = (tmp_path / "a.CSV").read_text().splitlines()[:2]
    assert (
        header
        == "player,board,history,hand,action,probability,reach,hands,suits,game,equity,ev,action_ev,reached"
    )
    assert first.startswith("1,,,Js,c,0.5,1.0,Js Jh,sh,leduc,0.3,")


@pytest.mark.parametrize("name", ["kuhn", "leduc", THREE_ROUNDS])
def test_an_expanded_export_lists_every_real_situation_with_its_reach(tmp_path, name):
    strategy = sample(name)
    form, policy = naive.sequence_form(strategy.rules), naive.policy_of(strategy)
    plans = [form.plan(player, policy) for player in (0, 1)]
    rows = exported(tmp_path, strategy, expand=True)
    assert len({tuple(row.values()) for row in rows}) == len(rows) == sum(form.sequences) - 2
    for row in rows:
        player, situation = int(row["player"]) - 1, (row["board"], row["history"], row["hand"])
        assert float(row["probability"]) == policy(player, *situation)[row["action"]]
        assert float(row["reach"]) == pytest.approx(plans[player][form.infosets[player][situation][0]])


def bucketed(strategy):
    """Two buckets a round, by the parity of the hand's rank: they span boards and forget the past."""
    rank = strategy.rules.deck.rank
    classes = [
        [np.where(c < 0, c, (rank + r) // (r + 1) % 2) for r, c in enumerate(p)] for p in strategy.classes
    ]
    classes[0][-1] = np.minimum(classes[0][-1], 0)
    return dataclasses.replace(strategy, classes=classes)


@pytest.mark.parametrize("change", [lambda strategy: strategy, bucketed])
def test_the_rows_of_classes_stand_for_exactly_the_expanded_rows(tmp_path, change):
    strategy, meant = change(sample(THREE_ROUNDS)), set()
    for row in exported(tmp_path, strategy):
        assert row["suits"] == "shd"
        for suits in permutations("shd"):
            rename = str.maketrans("shd", "".join(suits))
            for hand in row["hands"].split():
                cards = {"board": row["board"].translate(rename), "hand": hand.translate(rename)}
                meant.add(tuple(v for k, v in (row | cards).items() if k not in ("hands", "suits")))
    assert meant == {tuple(row.values()) for row in exported(tmp_path, strategy, expand=True)}


def test_a_default_export_has_one_row_for_each_sequence(tmp_path):
    rows = exported(tmp_path, sample(THREE_ROUNDS))
    assert len(rows) == sum(abstractions.load(THREE_ROUNDS).sequences) - 2


@given(small_rules, seeds, st.sampled_from(["lossless", "suits", "none"]), st.booleans())
def test_every_export_reads_back_exactly(tmp_path_factory, rules, seed, abstraction, expand):
    strategy = random_strategy(Game(rules, abstraction), seed)
    for name in ("a.csv", "a.json"):
        path = tmp_path_factory.mktemp("export") / name
        export(strategy, path, expand=expand)
        assert_same(load_strategy(path), strategy)


def test_json_says_what_csv_says(tmp_path):
    export(sample(), tmp_path / "a.json")
    document = json.loads((tmp_path / "a.json").read_text(), parse_float=str, parse_int=str)
    rows = [
        {key: str(value) for key, value in situation.items() if key != "actions"}
        | {"action": action, "probability": probability, "game": document["game"]}
        | {"action_ev": situation["action_ev"][action], "reached": json.dumps(situation["reached"])}
        for situation in document["situations"]
        for action, probability in situation["actions"].items()
    ]
    assert rows == exported(tmp_path, sample())


@pytest.mark.parametrize("name", ["=1+1", "leduc", 'a,"b"\n'])
def test_a_game_of_ones_own_is_named_by_its_rules(tmp_path, name):
    strategy = solver.Strategy.uniform(Game(Rules(2, 2, 0.1, (1e-6, 3), 1, top="7"), name=name))
    labels = {row["game"] for row in exported(tmp_path, strategy)}
    assert labels == {"limit:ranks=2,suits=2,ante=0.1,bets=1e-06/3,cap=1,top=7"}
    assert_same(load_strategy(tmp_path / "out.csv"), strategy)


def test_filters_take_any_real_board_and_the_start_of_a_history(tmp_path):
    strategy = sample(THREE_ROUNDS)
    whole = exported(tmp_path, strategy, expand=True)
    wanted = [row for row in whole if row["board"] == "AdKh" and row["history"].startswith("rc/c")]
    assert wanted == exported(tmp_path, strategy, expand=True, board="ad kh", history="RC/c")
    rows = exported(tmp_path, strategy, board="AdKh", history="rc/c")
    spread = {
        (r["history"], hand, r["action"], r["probability"]) for r in rows for hand in r["hands"].split()
    }
    assert spread == {(r["history"], r["hand"], r["action"], r["probability"]) for r in wanted}
    assert {row["board"] for row in exported(tmp_path, strategy, board="")} == {""}


@pytest.mark.parametrize("threshold", [0.2, 1.0])
def test_a_threshold_gives_the_certificate_of_what_was_written(tmp_path, threshold):
    strategy, path = sample(), tmp_path / "a.csv"
    before, certificate = (
        exported(tmp_path, strategy, expand=True),
        export(strategy, path, threshold=threshold),
    )
    rows = exported(tmp_path, strategy, expand=True, threshold=threshold)
    was, now = policy_of_rows(before), policy_of_rows(rows)
    for row in rows:
        situation = int(row["player"]) - 1, row["board"], row["history"], row["hand"]
        mix = was(*situation)
        kept = {action: p * (p >= threshold or p == max(mix.values())) for action, p in mix.items()}
        assert now(*situation) == pytest.approx({a: p / sum(kept.values()) for a, p in kept.items()})
    assert dataclasses.astuple(certificate) == pytest.approx(naive.bounds(strategy.rules, now))
    assert export(strategy, path, threshold=threshold, board="Ks") == certificate
    assert exported(tmp_path, strategy, expand=True) == before


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.xlsx", {}, r"\.csv or \.json"),
        ("nowhere/a.csv", {}, "no folder"),
        ("a.csv", {"board": "As"}, "'As'.*not a card"),
        ("a.csv", {"board": "KsQs"}, "too long.*such as Ks"),
        ("a.csv", {"history": "rrr"}, "no action 'r' after 'rr'.*choices are f, c"),
        ("a.csv", {"history": "rf"}, "begins with 'rf'. Try one such as"),
        ("a.csv", {"board": "", "history": "cc/"}, "on the board ''"),
        ("a.csv", {"threshold": 5}, "from 0 to 1"),
        ("a.csv", {"threshold": float("nan")}, "from 0 to 1"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        export(sample(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_an_export_is_streamed(tmp_path):
    strategy = sample("rhode-island:ranks=3,cap=1")
    tracemalloc.start()
    try:
        export(strategy, tmp_path / "a.csv", expand=True)
        assert tracemalloc.get_traced_memory()[1] < (tmp_path / "a.csv").stat().st_size / 10
    finally:
        tracemalloc.stop()
