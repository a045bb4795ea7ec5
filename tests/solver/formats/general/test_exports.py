import json

import numpy as np
import pytest

import abstractions
import solver
from abstractions import InputError
from solver import Strategy, export, load_strategy
from tests.solver.strategy.general.helpers import (
    BLUFF,
    PENNIES,
    assert_same,
    load_text,
    read_rows,
    scattered,
    write_rows,
)

AWKWARD = ["=1+1", "+1", "-x", "@A1", "\tx", "\n=x", " =x", 'a,"b";c\nd', "\x1b[2J", "", "", "player"]


@pytest.fixture
def bluff(tmp_path):
    game = load_text(tmp_path, BLUFF)
    export(strategy := scattered(game), tmp_path / "a.csv")
    return game, strategy, tmp_path / "a.csv"


def test_unnamed_actions_are_all_kept(tmp_path):
    export(solver.solve(load_text(tmp_path, PENNIES), gap=1e-9).strategy, tmp_path / "a.csv")
    rows = read_rows(tmp_path / "a.csv")
    assert [(row["player"], row["action"], row["action_label"]) for row in rows] == [
        (player, action, "") for player in "12" for action in "12"
    ]
    assert [7 * float(row["probability"]) for row in rows] == pytest.approx([3, 4, 2, 5], abs=1e-6)


def test_rows_carry_the_sources_labels_and_the_players_own_reach(bluff):
    rows = read_rows(bluff[2])[::2]
    assert [row["infoset_label"] for row in rows[:4]] == ["High", "Raised", "Low", "Facing a bet"]
    assert [row["reach"] for row in rows[:4]] == ["1.0", rows[0]["probability"], "1.0", "1.0"]


def test_labels_stay_text_and_read_back(tmp_path):
    names = " ".join('"' + label.replace('"', '\\"') + '"' for label in AWKWARD)
    leaves = 't "" 1 "" { 1 -1 } ' * len(AWKWARD)
    game = load_text(tmp_path, f'EFG 2 R "" {{ "" "" }} p "" 1 1 "=set" {{ {names} }} 0 {leaves}', "=g.efg")
    strategy = scattered(game)
    for path in (tmp_path / "a.csv", tmp_path / "a.json"):
        export(strategy, path)
        assert_same(load_strategy(path, game), strategy)
    rows = read_rows(tmp_path / "a.csv")
    assert [row["action_label"] for row in rows] == ["'" + label for label in AWKWARD[:7]] + AWKWARD[7:]
    assert (rows[0]["infoset_label"], rows[0]["game"]) == ("'=set", "'=g.efg")
    (listed,) = json.loads((tmp_path / "a.json").read_text())["infosets"]
    assert [action["action_label"] for action in listed["actions"]] == AWKWARD


def test_what_a_spreadsheet_does_changes_only_the_rounding(bluff):
    game, strategy, path = bluff
    rows = [
        {name.upper(): cell.upper() for name, cell in reversed(row.items())}
        | {
            "PROBABILITY": f"{float(row['probability']):.1%}".replace(".", ","),
            "ACTION": row["action"] + ",0",
        }
        for row in reversed(read_rows(path))
    ]
    write_rows(path, [*rows, {}, {"PLAYER": "Total", "PROBABILITY": "400%"}], delimiter=";")
    path.write_text("My strategy\n\n" + path.read_text("utf-8-sig"))
    assert_same(load_strategy(path, game), strategy, 1e-3)


def test_a_label_may_have_become_a_date(tmp_path):
    game, path = load_text(tmp_path, BLUFF.replace("High", "1/2")), tmp_path / "a.csv"
    export(scattered(game), path)
    path.write_text(path.read_text().replace("1/2", "2-Jan"))
    assert_same(load_strategy(path, game), scattered(game))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"probability": "0.9"}, r"information set 1 \('High'\) sum to"),
        ({"probability": "nan"}, "row 2: Action 1 .* from 0 to 1"),
        ({"probability": ""}, "row 2: The probability is empty"),
        ({"action": "2", "action_label": ""}, "row 3: Action 2 .* twice"),
        ({"action": "", "infoset": ""}, "Action 1 .* is missing"),
        ({"action": "bet"}, "action must be a plain whole number from 1 to 2"),
        ({"infoset": "1,000"}, "infoset must be"),
        ({"player": "0"}, "player must be"),
        ({"action_label": "check"}, "the game has 'bet' in this position"),
        ({"game": "other.efg"}, "row 3: This is of 'game.efg'"),
    ],
)
def test_a_wrong_edit_is_refused(bluff, edit, message):
    game, _, path = bluff
    first, *rest = read_rows(path)
    write_rows(path, [first | edit, *rest])
    with pytest.raises(InputError, match=message):
        load_strategy(path, game)


def test_a_base_gives_the_game_and_the_sets_left_out(bluff):
    game, strategy, path = bluff
    write_rows(path, read_rows(path)[:2])
    with pytest.raises(InputError, match="Nothing is given for player 1's information set 2"):
        load_strategy(path, game)
    loaded = load_strategy(path, base=Strategy.uniform(game))
    assert loaded.behaviour[0] == pytest.approx([*strategy.behaviour[0][:3], 0.5, 0.5, 0.5, 0.5])


def test_a_path_that_the_file_names_is_never_opened(bluff, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, rows = bluff[2], read_rows(bluff[2])
    for name in ("game.efg", "openspiel:efg_game(filename=game.efg)", "openspiel:efg_game(filename=game)"):
        write_rows(path, [row | {"game": name} for row in rows])
        with pytest.raises(InputError, match="with --game"):
            load_strategy(path)
    with pytest.raises(InputError, match="the game given is kuhn"):
        load_strategy(path, abstractions.load("kuhn"))


def test_a_threshold_keeps_the_likeliest_and_certifies_what_is_written(bluff):
    game, strategy, path = bluff
    certificate = export(strategy, path, threshold=1)
    pure = load_strategy(path, game)
    assert pure.behaviour[1][1:].tolist() == np.eye(3)[strategy.behaviour[1][1:].argmax()].tolist()
    assert certificate == solver.evaluate(pure)


@pytest.mark.parametrize("option", [{"expand": True}, {"board": ""}, {"history": "rc/"}])
def test_the_options_of_poker_are_refused(bluff, option):
    with pytest.raises(InputError, match=f"--{next(iter(option))} is for .* poker"):
        export(bluff[1], bluff[2], **option)


def test_a_file_of_another_kind_is_named_for_what_it_is(bluff):
    game, _, path = bluff
    path.write_text("")
    with pytest.raises(InputError, match="names the columns player, infoset"):
        load_strategy(path, game)
    for other in (path, path.with_suffix(".json")):
        export(Strategy.uniform(abstractions.load("kuhn")), other)
        with pytest.raises(InputError, match="is of poker"):
            load_strategy(other, game)


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_label_may_come_back_with_its_accents_decomposed(tmp_path, suffix):
    game, path = load_text(tmp_path, BLUFF.replace("High", "\u00c9lev\u00e9")), tmp_path / f"a.{suffix}"
    export(strategy := scattered(game), path)
    text = path.read_text(encoding="utf-8")
    edited = text.replace("\u00e9", "e\u0301").replace("\\u00e9", "e\\u0301")
    assert edited != text
    path.write_text(edited, encoding="utf-8")
    assert_same(load_strategy(path, game), strategy)
