import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstractions import InputError, load
from abstractions.general.game import GeneralGame
from abstractions.general.tree import Infosets
from tests.general_games import chain, hard_tree

NOBODY = Infosets(np.zeros(0, int), np.zeros(0, int), [], [])


@given(st.integers(0, 999))
def test_the_layout_renumbers_the_constraints_and_payoffs_of_the_source(seed):
    game = hard_tree(seed, depth=4)
    for sets, order, matrix in zip(game.players, game.order, game.constraint_matrices(), strict=True):
        firsts = 1 + np.cumsum(sets.counts) - sets.counts
        expected = [(p, *range(a, a + n)) for p, a, n in zip(sets.parents, firsts, sets.counts, strict=True)]
        assert sorted((*order[row < 0], *order[row > 0]) for row in matrix.toarray()[1:]) == sorted(expected)
    assert np.array_equal(game.payoff_matrix().toarray(), game.payoff.toarray()[np.ix_(*game.order)])


def test_a_set_may_be_listed_before_its_parent():
    sets = Infosets(np.array([3, 0]), np.array([1, 2]), ["late", ""], ["z", "a", ""])
    game = GeneralGame("game", (sets, NOBODY), [[0], [5], [1], [0]], source="sequence form")
    assert list(game.sequence_labels(0)) == ["root", "2:a", "2:2", "late:z"]
    assert list(game.infoset_labels(0)) == ["root", "2", "late"]
    assert game.extremes == (0, 5)
    assert game.unit == 2.5


def test_sets_in_a_circle_are_refused():
    sets = Infosets(np.array([2, 1]), np.array([1, 1]), ["", ""], ["", ""])
    with pytest.raises(InputError, match="do not form a tree"):
        GeneralGame("game", (sets, NOBODY), np.zeros((3, 1)), source="sequence form")


def test_pure_bounds_belong_to_matrix_games():
    assert load([[3, -1], [-2, 1]]).pure_bounds == (-1, 1)
    assert load([[3, 2], [0, 1]]).pure_bounds == (2, 2)
    assert load("openspiel:matrix_brps").pure_bounds == (-5, 5)
    assert chain(2, int, 0).pure_bounds is None


def test_a_huge_payoff_sets_the_stakes_and_not_the_unit():
    game = load([[1e19, 1, 0], [-1, 0, 1]])
    assert (game.stakes, game.unit) == (1e19, 1)
