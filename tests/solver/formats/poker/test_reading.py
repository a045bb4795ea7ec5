import dataclasses
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import abstractions
import solver
from abstractions import InputError
from solver.formats.reading import load_strategy
from solver.formats.writing import export
from tests import naive
from tests.solver.strategy.poker.helpers import assert_same, policy_of_rows, read_rows, sample, write_rows

FOUR_SUITS = "rhode-island:ranks=2,cap=1"


@pytest.fixture
def path(tmp_path):
    export(sample(), tmp_path / "a.csv")
    return tmp_path / "a.csv"


@pytest.fixture
def json_path(tmp_path):
    export(sample(), tmp_path / "a.json")
    return tmp_path / "a.json"


def always_raise(rows, **cells):
    """Edits the rows that have these cells, where raising is the only choice beside checking."""
    for row in rows:
        if cells.items() <= row.items():
            row["probability"] = int(row["action"] == "r")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("leduc", {"board": "", "history": "", "hand": "Jh"}),
        ("leduc", {"board": "Kh", "history": "cc/c", "hand": "Qs"}),
        (FOUR_SUITS, {"board": "Kd", "history": "rc/", "hand": "Ac"}),
        (FOUR_SUITS, {"board": "AhKd", "history": "cc/rc/c", "hand": "Ks"}),
    ],
)
def test_an_edit_to_one_suits_hand_gets_its_true_gap(tmp_path, name, cells):
    game, random, path = abstractions.load(name), np.random.default_rng(0), tmp_path / "a.csv"
    strategy = solver.Strategy.from_weights(game, [1 + random.random(size) for size in game.sequences])
    export(strategy, path, expand=True)
    rows = read_rows(path)
    always_raise(rows, **cells)
    edited = load_strategy(write_rows(path, rows))
    found = dataclasses.astuple(solver.evaluate(edited))
    assert found == pytest.approx(naive.bounds(strategy.rules, policy_of_rows(rows)), abs=1e-11)
    assert found != pytest.approx(dataclasses.astuple(solver.evaluate(strategy)), abs=1e-9)

    export(edited, path)
    assert {row["suits"] for row in read_rows(path)} <= {"", "sh", "sc", "sc hd"}
    assert_same(load_strategy(path), edited)


def test_an_unedited_export_is_no_larger_a_game_than_the_original(tmp_path):
    export(sample(FOUR_SUITS), tmp_path / "a.csv", expand=True)
    assert load_strategy(tmp_path / "a.csv").game().sequences == abstractions.load(FOUR_SUITS).sequences


@pytest.mark.parametrize("expand", [False, True])
def test_a_base_fills_in_what_the_file_leaves_out(tmp_path, expand):
    base, path = sample(), tmp_path / "a.csv"
    export(base, path, expand=True)
    whole = read_rows(path)
    always_raise(whole, board="Kh", history="rc/", hand="Ks")
    if not expand:  # the row also stands for its mirror image
        always_raise(whole, board="Ks", history="rc/", hand="Kh")
    expected = load_strategy(write_rows(path, whole))

    export(base, path, board="Kh", history="rc/", expand=expand)
    rows = read_rows(path)
    always_raise(rows, history="rc/", hand="Ks")
    assert_same(load_strategy(write_rows(path, rows), base=base), expected)
    with pytest.raises(InputError, match=r"missing: player 1 with Js at the start.*--base"):
        load_strategy(path)


def test_an_export_without_the_figures_still_reads(path):
    rows = read_rows(path)
    assert_same(load_strategy(write_rows(path, rows, list(rows[0])[:10])), sample())


def test_exports_of_parts_may_be_joined(tmp_path, path):
    parts = []
    for options in [{"board": ""}, *({"board": f"{r}h", "history": h} for r in "JQK" for h in "cr")]:
        export(sample(), path, **options)
        parts.append(path.read_text())
    path.write_text("".join(parts))
    assert_same(load_strategy(path), sample())


TEXT_CHANGES = {
    "byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "upper case": str.upper,
    "lower case": str.lower,
    "tabs": lambda text: text.replace(",", "\t"),
    "semicolons and decimal commas": lambda text: "sep=;\n" + text.replace(",", ";").replace(".", ","),
    "padding": lambda text: text.replace(",", " , "),
    "title and empty rows": lambda text: "My player, by hand\n,,\n\n" + text.replace("\n", "\n,,,\n\n"),
    "a total": lambda text: text + "Total,,,,,144\n",
    "empty cells at the end": lambda text: text.replace("e\n", "e,,\n"),
    "players as decimals": lambda text: text.replace("\n1,", "\n1.0,"),
}


@pytest.mark.parametrize("change", TEXT_CHANGES)
def test_what_spreadsheets_do_to_the_text_changes_nothing(path, change):
    path.write_bytes(TEXT_CHANGES[change](path.read_text()).encode())
    assert_same(load_strategy(path), sample())


@given(st.randoms(use_true_random=False), st.sampled_from(",;\t"))
def test_the_order_of_rows_and_columns_and_extra_columns_change_nothing(tmp_path_factory, random, separator):
    path = tmp_path_factory.mktemp("shuffled") / "a.csv"
    export(sample("leduc:ranks=2,cap=1"), path)
    rows = [row | {"notes": 'é, "or";\nnot', "reach": "#REF!"} for row in read_rows(path)]
    rows[0]["hand"], rows[1]["game"] = rows[0]["hand"].lower(), ""
    columns = random.sample(list(rows[0]), len(rows[0]))
    write_rows(path, random.sample(rows, len(rows)), columns, delimiter=separator)
    assert_same(load_strategy(path), sample("leduc:ranks=2,cap=1"))


@pytest.mark.parametrize(
    ("style", "tolerance"), [(".2f", 0.015), (".0%", 0.015), (".2%", 2e-4), (".2E", 2e-3), (".9g", 2e-9)]
)
def test_rounded_probabilities_are_rescaled(path, style, tolerance):
    rows = [row | {"probability": format(float(row["probability"]), style)} for row in read_rows(path)]
    strategy = load_strategy(write_rows(path, rows))
    assert_same(strategy, sample(), tolerance)
    naive.bounds(strategy.rules, naive.policy_of(strategy))  # which checks every sum


def test_a_small_slip_is_not_taken_for_rounding(path):
    rows = read_rows(path)
    rows[0]["probability"], rows[1]["probability"] = 0.5, 0.499
    with pytest.raises(InputError, match=r"row 2: Js at the start: .* rows 2, 3 sum to 0\.999\."):
        load_strategy(write_rows(path, rows))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"probability": "-0.1"}, "from 0 to 1"),
        ({"probability": "50"}, "from 0 to 1"),
        ({"probability": "NaN"}, "not nan"),
        ({"probability": ""}, "is empty"),
        ({"probability": "#DIV/0!"}, "'#DIV/0!' is not a number"),
        ({"player": "0"}, "1 or 2"),
        ({"player": "2"}, "player 1 who acts"),
        ({"hand": "As"}, "'As'.* not a card"),
        ({"hand": ""}, "one card"),
        ({"hand": "Ks"}, "not among the hands"),
        ({"board": "Qh"}, "on the board"),
        ({"board": "Ks"}, "length must be 0"),
        ({"history": "cc"}, "length must be 1 in round 2"),
        ({"history": "cc/cc/"}, "Nobody acts"),
        ({"action": "f"}, "no action 'f'.*choices are c, r"),
        ({"action": "cr"}, "no action 'cr'"),
        ({"suits": "sd"}, "letters of 'sh'"),
        ({"game": "leduk"}, "Did you mean 'leduc'"),
        ({"game": "limit:ranks=3"}, "Cannot read the rules"),
    ],
)
def test_a_bad_cell_is_refused_with_its_row(path, cells, message):
    rows = read_rows(path)
    rows[3].update(cells)
    write_rows(path, rows)
    path.write_text("A title\n\n" + path.read_text())
    with pytest.raises(InputError, match=rf"a\.csv: row 7: .*{message}"):
        load_strategy(path)


FILE_FAULTS = {
    r"row \d+: Js at the start: This repeats row 2": lambda lines: [*lines, lines[1]],
    "row 2: Js at the start: The action c is missing": lambda lines: [lines[0], *lines[2:]],
    "missing: player 1 with Js at the start": lambda lines: [lines[0], *lines[3:]],
    r"row \d+: Jh at the start: This is also given by row 2": (
        lambda lines: [*lines, "1,,,Jh,c,1", "1,,,Jh,r,0"]
    ),
    r"file is of leduc, but row \d+ is of kuhn": lambda lines: [*lines, lines[1].replace("leduc", "kuhn")],
    "row 1: The header lacks probability": lambda lines: [lines[0].replace("probability", "p"), *lines[1:]],
    "Two columns are called probability": lambda lines: [
        lines[0].replace("reach", "Probability"),
        *lines[1:],
    ],
    r"row 2: There are \d+ cells": lambda lines: [line.replace(".", ",") for line in lines],
    "row 3: .*stray quote": lambda lines: [*lines[:2], lines[2].replace("leduc", '"leduc'), *lines[3:]],
    "no rows": lambda lines: lines[:1],
    "not an exported strategy": lambda lines: lines[1:],
}


@pytest.mark.parametrize("message", FILE_FAULTS)
def test_a_bad_file_is_refused_with_the_place(path, message):
    path.write_text("\n".join(FILE_FAULTS[message](path.read_text().splitlines())))
    with pytest.raises(InputError, match=message):
        load_strategy(path)


def test_files_that_cannot_be_read(path, monkeypatch):
    with pytest.raises(InputError, match=r"Cannot read .*no such file"):
        load_strategy(path.with_name("none.csv"))
    path.write_text(path.read_text(), "utf-16")
    with pytest.raises(InputError, match="CSV UTF-8"):
        load_strategy(path)
    monkeypatch.setattr("solver.parallel.machine.available_memory", lambda: 1000)
    with pytest.raises(InputError, match=r"needs about.*--base"):
        load_strategy(path)


def test_the_game_must_be_known_and_agreed(path, json_path, tmp_path):
    leduc, other = abstractions.load("leduc:cap=2"), abstractions.load("leduc:ante=2")
    sample().save(tmp_path / "a.saddle")
    for file in (path, json_path, tmp_path / "a.saddle"):
        assert_same(load_strategy(file, leduc), sample())
        with pytest.raises(InputError, match="file is of leduc, but the game given is leduc:ante=2"):
            load_strategy(file, other)
        with pytest.raises(InputError, match="the base is kuhn"):
            load_strategy(file, base=sample("kuhn"))

    export(sample(), path, expand=True)
    write_rows(path, read_rows(path), ["player", "board", "history", "hand", "action", "probability"])
    assert_same(load_strategy(path, leduc), sample())
    with pytest.raises(InputError, match="--game"):
        load_strategy(path)


def test_json_may_be_rewritten_by_another_program(json_path):
    document = json.loads(json_path.read_text())
    document["situations"].reverse()
    for situation in document["situations"]:
        situation.update(board=situation["board"] or None, note={"by": "me"})
    json_path.write_text(json.dumps(document, indent=2, sort_keys=True), "utf-8-sig")
    assert_same(load_strategy(json_path), sample())


JSON_FAULTS = {
    r"line \d+, column \d+: .*cut short": lambda text: text[: len(text) // 2],
    r"line 2, column \d+: This is not valid JSON": lambda text: text.replace('"hand":', "hand:", 1),
    "not a strategy that Saddle wrote": lambda _: '{"game": "leduc", "gap": 0}',
    "nested too deeply": lambda _: "[" * 100_000,
    "version is 2": lambda text: text.replace('"version": 1', '"version": 2'),
    "situation 1: .*same field twice": lambda text: text.replace('"r":', '"c":', 1),
    "situation 1: The field 'history' is missing": lambda text: text.replace('"history"', '"past"', 1),
    "situation 1: Expected an object": lambda text: text.replace("[", "[7,", 1),
    "situation 1: The actions must be": lambda text: re.sub(r'\{"c.*?\}', "[1, 0]", text, count=1),
    "situation 1: .*sum to 0.9": lambda text: re.sub(r'\{"c.*?\}', '{"c": 0.9, "r": 0}', text, count=1),
    "situation 1: .*not inf": lambda text: re.sub(r'"c": [\d.]+', '"c": ' + "9" * 5000, text, count=1),
    "outside the list": lambda text: text.replace('"situations"', '"situations": [], "old"'),
}


@pytest.mark.parametrize("message", JSON_FAULTS)
def test_bad_json_is_refused_with_the_place(json_path, message):
    json_path.write_text(JSON_FAULTS[message](json_path.read_text()))
    with pytest.raises(InputError, match=message):
        load_strategy(json_path)
