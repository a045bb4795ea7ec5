from dataclasses import replace
from random import Random

import pytest

import solver
from abstractions import Game, InputError, Lock, Spot
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Decision, betting_rounds

SPOT = Spot("2c4d7h9s", 60, 100, ["AsAh,3s3h,6s5s", "KsKh,9d8d"], bets=[20], raises=[30], cap=2)


def all_lines(spot):
    def below(place, line):
        yield line
        for number, action in enumerate(place.node.actions if isinstance(place.node, Decision) else ()):
            yield from below(place.after(number), (*line, action))

    return set(below(Place.find(spot), ()))


@pytest.mark.parametrize(
    ("change", "history", "actions"),
    [
        ({"add_lines": [["bet 11"]]}, "", "check, bet 11, bet 20"),
        ({"add_lines": [["bet 11"]]}, "check", "check, bet 20"),
        ({"add_lines": [["bet 11"]]}, "bet 11", "fold, call, raise 41"),
        ({"add_lines": ["bet 11, raise to 22", "bet 11"]}, "bet 11", "fold, call, raise 22, raise 41"),
        ({"add_lines": [["bet 20"], ["bet 100"]]}, "", "check, bet 20, all-in"),
        ({"add_lines": ["bet 20, raise 50, all-in"]}, "bet 20, raise 50", "fold, call, all-in"),
        ({"add_lines": ["bet 20, call / bet 7"]}, "bet 20, call", "check, bet 7, bet 20"),
        ({"add_lines": ["bet 20, call / bet 7"]}, "check, bet 20, call", "check, bet 20"),
        ({"add_lines": [["bet 2.5"]], "chip": 0.5}, "", "check, bet 2.5, bet 20"),
        ({"remove_lines": [["check"]]}, "", "bet 20"),
        ({"remove_lines": [["bet 100"]], "bets": [20, "all-in"]}, "", "check, bet 20"),
        ({"remove_lines": [["bet 20", "fold"]]}, "bet 20", "call, raise 50"),
    ],
)
def test_the_actions_after_an_edit(change, history, actions):
    place = Place.find(replace(SPOT, **change), history)
    assert list(place.decision.actions) == actions.split(", ")
    assert [verb == action for verb, action in zip(place.verbs, place.decision.actions, strict=True)] == [
        action in ("fold", "check", "call") for action in place.decision.actions
    ]


@pytest.mark.parametrize("seed", range(20))
def test_removing_a_line_removes_what_is_below_it_and_nothing_else(seed):
    flop = replace(
        SPOT,
        board="2c4d7h",
        bets=[20],
        raises=[30],
        stack=[100, 1000][seed % 2],
        donks=[[9], None][seed % 3 > 0],
    )
    lines = all_lines(flop)
    cut = Random(seed).choice(sorted(lines - {()}))
    assert all_lines(replace(flop, remove_lines=[cut])) == {line for line in lines if line[: len(cut)] != cut}


@pytest.mark.parametrize("method", ["ipm", "dcfr"])
@pytest.mark.parametrize(
    "kept",
    [
        {(): "bet 20", ("bet 20", "call", "bet 20"): "raise 50"},
        {("check", "bet 20"): "fold", ("bet 20", "raise 50"): "call", ("check", "check", "check"): "bet 20"},
        {("bet 20",): "fold", ("check", "check", "bet 20"): "call"},
    ],
)
def test_removing_all_but_one_action_is_worth_as_much_as_locking_it(method, kept):
    removed = [
        (*line, other)
        for line in kept
        for other in Place.find(SPOT, line).decision.actions
        if other != kept[line]
    ]
    locks = [Lock(line, None, {action: 1}) for line, action in kept.items()]
    edited = solver.solve(Game(replace(SPOT, remove_lines=removed)), method, gap=1e-2)
    locked = solver.solve(Game(replace(SPOT, locks=locks)), "ipm")
    assert edited.gap <= 1e-2
    assert edited.lower - 1e-6 <= locked.upper and locked.lower <= edited.upper + 1e-6


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"remove_lines": ["check, bet 25"]},
            "no action 'bet 25' after 'check'. The choices are check, bet 20",
        ),
        (
            {"add_lines": ["bet 11, raise 30"]},
            "add_lines, line 'bet 11, raise 30': There is no action 'bet 11'",
        ),
        ({"add_lines": [["fold"]]}, "no action 'fold' at the start"),
        ({"remove_lines": [["check"], ["bet 20"]]}, "every action at the start, the last one too"),
        ({"remove_lines": ["bet 20, fold, check"]}, "Nobody acts after 'bet 20, fold'"),
        ({"remove_lines": ["check, check, check, check, bet 20"]}, "Nobody acts"),
        ({"add_lines": ["bet 20, raise 39"]}, "not legal after 'bet 20'. Add one from raise 40 to raise 100"),
        ({"add_lines": [["bet 101"]]}, "from bet 1 to bet 100"),
        ({"add_lines": [["raise 30"]]}, "not legal at the start"),
        ({"add_lines": [["bet 50%"]]}, "gives each bet in chips"),
        ({"add_lines": [["bet 2.5"]]}, "2.5 is no multiple of chip = 1"),
        ({"add_lines": [["all-in"], ["all-in", "all-in"]]}, "Nobody can raise after 'all-in'"),
        ({"add_lines": [["all-in"], ["all-in", "call", "bet 5"]]}, "Nobody acts"),
        ({"add_lines": ["check, bet 5"], "remove_lines": [["check"]]}, "remove_lines removes 'check'"),
        ({"cap": 1, "remove_lines": [["check"], ["bet 20", "call"]]}, "no line that reaches the river"),
    ],
)
def test_a_bad_line_is_named(change, message):
    with pytest.raises(InputError, match=message):
        betting_rounds(replace(SPOT, **change))
