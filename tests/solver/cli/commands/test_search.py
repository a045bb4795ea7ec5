import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

HEAD = 'EFG 2 R "" { "A" "B" } ""\n'
COIN = (
    HEAD
    + """c "" 1 "" { "heads" 1/4 "tails" 3/4 } 0
p "" 2 1 "" { "go, now" "go" } 0 t "" 1 "" { 8 2 } t "" 2 "" { 4 6 }
p "" 1 1 "" { "stay" "again" } 0 t "" 3 "" { 1 9 } p "" 1 2 "" { "" "" } 0 t "" 4 "" { 2 8 } t "" 5 "" { 6 4 }
"""
)


def choice(*labels):
    """Player 1's one move pays its number."""
    moves = " ".join(f'"{label}"' for label in labels)
    leaves = " ".join(f't "" {n} "" {{ {n} {-n} }}' for n in range(1, len(labels) + 1))
    Path("game.efg").write_text(f'{HEAD}p "" 1 1 "" {{ {moves} }} 0 {leaves}')


def test_tic_tac_toe(saddle):
    outcome = saddle("search openspiel:tic_tac_toe --json")
    found = outcome.json
    assert (outcome.code, found["value"], found["exact"], found["status"]) == (0, 0, True, "solved")
    assert found["nodes"] < 11_000 and found["move"] == found["line"][0]
    assert "depth 1: estimate" in outcome.err and ": value +0," in outcome.err
    over = saddle("search openspiel:tic_tac_toe --moves", ",".join(found["line"]))
    assert "the game is over" in over.out and "(exact)" in over.out


@pytest.mark.parametrize("moves", ["4,1", "x(1,1),o(0,1)", " x(1, 1), 1 "])
def test_moves_by_label_or_number(saddle, moves):
    found = saddle("search openspiel:tic_tac_toe --json --moves", moves).json
    assert (found["value"], found["exact"]) == (1, True)


@pytest.mark.parametrize("method", ["minimax", "alphabeta"])
@pytest.mark.parametrize(
    ("moves", "value", "line"),
    [
        ("", 5.5, []),
        ("heads", 4, ["go"]),
        ("heads,go, now", 8, []),
        ("heads,go", 4, []),
        ("2", 6, ["again", "2"]),
        ("tails,again,1", 2, []),
    ],
)
def test_a_constant_sum_file_with_chance_first(saddle, method, moves, value, line):
    Path("coin.efg").write_text(COIN)
    found = saddle(f"search coin.efg --json --method {method} --moves", moves).json
    assert (found["value"], found["line"], found["exact"]) == (value, line, True)
    assert found["move"] == (line[0] if line else None)


@pytest.mark.parametrize(
    ("labels", "best"),
    [
        (("a", "a"), "2"),
        (("2", ""), "2"),
        (("2", "1"), "1"),
        (("a", "\x1b[2Jb"), "2"),
        (("a", "[b]x"), "[b]x"),
    ],
)
def test_the_move_that_is_shown_can_be_typed_back(saddle, labels, best):
    choice(*labels)
    outcome = saddle("search game.efg")
    assert f"{best} by player 1" in outcome.out and "\x1b" not in outcome.out + outcome.err
    assert saddle("search game.efg --json --moves", best).json["value"] == 2


def test_the_size_limit(saddle):
    choice("a", "b")
    assert saddle("search game.efg --size-limit 2").refused("3 nodes", "--size-limit")
    assert saddle("search game.efg --size-limit 3 --json").json["value"] == 2


def test_illegal_moves(saddle):
    refused = saddle("search openspiel:tic_tac_toe --moves 4,4").refused
    assert refused("Move 2: '4' is not legal", "o(0,0) [0], o(0,1) [1]")
    choice("a", "b")
    assert saddle("search game.efg --moves c").refused("a [1], b [2]")
    assert saddle("search game.efg --moves a,a").refused("Move 2", "already over")


@pytest.mark.parametrize(
    "game",
    [
        "kuhn",
        "rhode-island",
        "spot.toml",
        "a.nfg",
        "hidden.efg",
        "openspiel:kuhn_poker",
        "openspiel:matrix_rps",
    ],
)
def test_hidden_information_is_sent_to_solve(saddle, game):
    guess = 'p "" 2 1 "" { "x" "y" } 0 t "" 1 "" { 1 -1 } t "" 2 "" { 0 0 } '
    Path("hidden.efg").write_text(HEAD + 'p "" 1 1 "" { "a" "b" } 0 ' + 2 * guess)
    assert saddle(f"search {game}").refused("saddle solve")


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("openspiel:pig(players=3)", "3 players"),
        ("openspiel:catch", "1 player"),
        ("openspiel:tic_tac_to", "tic_tac_toe"),
        ("sum.efg", "general-sum"),
        ("missing.efg", "missing.efg"),
    ],
)
def test_other_refusals(saddle, game, cause):
    Path("sum.efg").write_text(HEAD + 'p "" 1 1 "" { "a" "b" } 0 t "" 1 "" { 1 1 } t "" 2 "" { 0 0 }')
    assert saddle(f"search {game}").refused(cause)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--time-limit 0.05", "time_limit"),
        ("--depth 1", "depth_limit"),
        ("--method mcts --simulations 5", "simulation_limit"),
    ],
)
def test_a_huge_game_gives_an_inexact_move(saddle, options, status):
    outcome = saddle(f"search openspiel:chess --json {options}")
    assert (outcome.code, outcome.json["status"], outcome.json["exact"]) == (0, status, False)
    assert saddle("search openspiel:chess --time-limit 0.01 --moves", outcome.json["move"]).code == 0


def test_ctrl_c():
    with subprocess.Popen(
        [sys.executable, "-m", "solver", "search", "openspiel:connect_four", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs inherit SIG_IGN
    ) as process:
        next(line for line in process.stderr if "Ctrl-C keeps" in line)
        process.send_signal(signal.SIGINT)
        found = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, found["status"], found["exact"]) == (130, "interrupted", False)
    assert found["action"] in range(7)
