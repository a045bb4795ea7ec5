"""Exports of spots, of locked games, and of limit games with blinds, stacks and two hole cards."""

import json
from dataclasses import replace
from itertools import groupby, permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from abstractions import Game, InputError, Lock, Spot
from abstractions.poker.chance.deals import REDUCTIONS
from tests import naive
from tests.generators import any_poker, locked_poker, random_strategy, seeds
from tests.solver.strategy.poker.helpers import assert_same, exported, read_rows, write_rows

SPOT = Spot("2c4d7h9sJd", 60, 90, ["AA,33", "KK"], [2, 20], ["all-in"])
TURN = replace(SPOT, board="2c4d7h9s", ranges=["AA", "KK"], bets=[20], raises=[])
LOCKED = replace(SPOT, locks=[Lock("bet 20", "KsKh", {"fold": "1/3", "call": "2/3"})])


@settings(max_examples=20)
@given(any_poker | locked_poker, st.sampled_from(REDUCTIONS), st.booleans(), st.booleans(), seeds)
def test_every_export_reads_back_exactly(tmp_path_factory, rules, reduction, expand, as_json, seed):
    game, path = Game(rules, reduction), tmp_path_factory.mktemp("a") / ("a.json" if as_json else "a.csv")
    strategy = random_strategy(game, seed)
    solver.export(strategy, path, expand=expand)
    loaded = solver.load_strategy(path, game)
    assert_same(loaded, strategy)
    assert solver.match(loaded, strategy).value == pytest.approx(0, abs=1e-10)
    assert solver.exploit(loaded).value == pytest.approx(solver.evaluate(strategy).exploitability, abs=1e-10)


def images(row):
    """The real situations that a row stands for, as sets of cards."""
    sets = row["suits"].split()
    for orders in product(*map(permutations, sets)):
        rename = str.maketrans("".join(sets), "".join(map("".join, orders)))
        for hand in row["hands"].split():
            yield row["board"].translate(rename), hand.translate(rename)


@settings(max_examples=10)
@given(any_poker | locked_poker, seeds)
def test_a_rows_figures_are_true_of_all_that_it_stands_for(tmp_path_factory, rules, seed):
    strategy, deck = random_strategy(Game(rules), seed), rules.deck
    analysis, covered = solver.analyse(strategy), set()
    rows = exported(tmp_path_factory.mktemp("a"), strategy)
    for history, alike in groupby(rows, lambda row: row["history"]):
        nodes = {}
        for row in alike:
            for board, hand in images(row):
                node = nodes[board] = nodes.get(board) or analysis.node(history, board)
                at = node.hands.index(deck.hand_names[deck.parse_hand(hand)])
                action = node.actions.index(row["action"])
                shown = [float(row.get(key, 1)) for key in ("weight", "reach", "equity", "ev", "action_ev")]
                true = (
                    node.weight[at],
                    node.reach[at],
                    node.equity[at],
                    node.ev[at],
                    node.action_ev[at, action],
                )
                assert shown == pytest.approx(true, abs=1e-8)
                assert json.loads(row["reached"]) == node.reached[at]
                covered.add((node.board, history, node.hands[at]))
    assert covered == {situation for sets in naive.sequence_form(rules).infosets for situation in sets}


def test_a_river_card_leaves_three_pairs_of_aces(tmp_path):
    rows = exported(tmp_path, solver.Strategy.uniform(Game(TURN)), expand=True, board="2c4d7h9sAh")
    assert {row["hand"] for row in rows if row["player"] == "1"} == {"AsAd", "AsAc", "AdAc"}


def test_a_history_is_made_of_whole_actions(tmp_path):
    strategy = solver.Strategy.uniform(Game(SPOT))
    for typed in ("check,bet 2", "Check  bet2", "check , BET 2"):
        found = {row["history"] for row in exported(tmp_path, strategy, history=typed)}
        assert found == {"check,bet 2", "check,bet 2,all-in"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"history": "bet 2"}, "no action 'bet 2'.* check, bet 20"),
        ({"history": "bet 20 fold"}, "No decision has a history that begins with 'bet 20,fold'"),
        ({"board": "Ah"}, "4 or 5 cards"),
        ({"board": "2c4d7h9sAh"}, "No two hands"),
    ],
)
def test_a_part_that_does_not_exist(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        exported(tmp_path, solver.Strategy.uniform(Game(replace(TURN, ranges=["AsAh", "KK"]))), **options)


def test_a_spot_reads_back_only_with_its_own_game(tmp_path):
    strategy, path = random_strategy(Game(SPOT), seed=0), tmp_path / "out.csv"
    rows = exported(tmp_path, strategy)
    with pytest.raises(InputError, match="--game FILE"):
        solver.load_strategy(path)
    with pytest.raises(InputError, match="same ranges, sizes and locks"):
        solver.load_strategy(path, Game(LOCKED))
    retyped = [
        row | {"history": row["history"].replace(",", " "), "game": row["game"].upper()} for row in rows
    ]
    assert_same(solver.load_strategy(write_rows(path, retyped, delimiter=";"), base=strategy), strategy)
    with pytest.raises(InputError, match="row 2: Player 1 cannot hold QsQh"):
        solver.load_strategy(write_rows(path, [rows[0] | {"hand": "QhQs", "hands": ""}]), base=strategy)


def test_a_lock_may_be_rounded_but_not_edited(tmp_path):
    game, path = Game(LOCKED), tmp_path / "out.csv"
    rows = exported(tmp_path, solver.Strategy.uniform(game), expand=True)
    write_rows(path, [row | {"probability": f"{float(row['probability']):.2f}"} for row in rows])
    assert_same(solver.load_strategy(path, game), solver.Strategy.uniform(game), 1e-15)
    rows = read_rows(path)
    for row in rows:
        if row["history"] == "bet 20":
            row["probability"] = int(row["action"] == "fold")
    with pytest.raises(InputError, match=r"row \d+: KsKh on 2c4d7h9sJd after 'bet 20': A lock .* at 0\.[36]"):
        solver.load_strategy(write_rows(path, rows), game)


def test_a_threshold_leaves_locks_alone(tmp_path):
    rows = exported(tmp_path, solver.Strategy.uniform(Game(LOCKED)), history="bet 20", threshold=0.5)
    mix = [float(row["probability"]) for row in rows if (row["history"], row["hand"]) == ("bet 20", "KsKh")]
    assert mix == pytest.approx([1 / 3, 2 / 3, 0])


@given(any_poker | locked_poker, seeds)
def test_a_saddle_file_keeps_the_whole_game(tmp_path_factory, rules, seed):
    strategy, path = random_strategy(Game(rules), seed), tmp_path_factory.mktemp("files") / "a.saddle"
    strategy.save(path)
    loaded = solver.load_strategy(path)
    assert loaded.rules == rules
    assert solver.evaluate(loaded) == solver.evaluate(strategy)
