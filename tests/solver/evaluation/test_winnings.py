import pytest
from hypothesis import given
from hypothesis import strategies as st

import solver
from abstractions import Game, InputError, load
from tests import naive
from tests.generators import random_grouping, random_strategy, seeds, small_rules


def naive_winnings(first, second):
    """What the first strategy wins as player 1, and as player 2."""
    form, policies = naive.sequence_form(first.rules), (naive.policy_of(first), naive.policy_of(second))
    (x, y), (their_x, their_y) = ([form.plan(seat, policy) for seat in (0, 1)] for policy in policies)
    return x @ form.payoff @ their_y, -their_x @ form.payoff @ y


@given(small_rules, st.data(), seeds)
def test_winnings_are_the_naive_ones_whatever_the_classes(rules, data, seed):
    abstractions = data.draw(st.permutations(["lossless", "suits", "gameshrink", random_grouping(seed)]))
    first, second = (random_strategy(Game(rules, abstractions[k]), seed + k) for k in (0, 1))
    winnings, expected = solver.match(first, second, threads=1), naive_winnings(first, second)
    assert winnings.seats == pytest.approx(expected, abs=1e-10)
    assert winnings.value == pytest.approx(sum(expected) / 2, abs=1e-10)


@pytest.mark.parametrize("spec", ["gameshrink", "expectation:2,4,9", "potential:3,8,20"])
def test_the_equilibrium_loses_to_no_abstraction(spec):
    exact, lifted = (
        solver.solve(load("rhode-island:ranks=3,cap=1", each), "ipm") for each in ("lossless", spec)
    )
    assert -exact.gap <= solver.match(exact.strategy, lifted.strategy).value <= lifted.exploitability


def test_strategies_of_different_games_are_refused():
    first, second = (solver.Strategy.uniform(load(name)) for name in ("leduc", "leduc:cap=3"))
    with pytest.raises(InputError, match="of leduc, but the second is of leduc:cap=3"):
        solver.match(first, second)
