from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given

import abstractions
from abstractions import InputError
from abstractions.general.game import GeneralGame
from abstractions.general.tree import CHANCE, LEAF
from solver import Strategy
from solver.analysis.general import GeneralAnalysis
from tests.general_games import chain, hard_tree
from tests.generators import random_strategy, seeds


def by_recursion(strategy):
    """For each (player, set): at each node, the player's own reach, the others', and the actions' payoffs."""
    game, found = strategy.game(), defaultdict(list)
    tree = game.tree

    def value(node, reach):
        owner, children = tree.owner[node], np.flatnonzero(tree.parent == node)
        if owner == LEAF:
            return tree.payoff[node]
        mix = tree.chance[children]
        if owner != CHANCE:
            first = 1 + game.players[owner].counts[: tree.infoset[node]].sum()
            mix = strategy.behaviour[owner][first : first + len(children)]
        steps = np.where(np.arange(3) == owner, mix[:, None], 1)
        values = np.array([value(child, reach * step) for child, step in zip(children, steps, strict=True)])
        if owner != CHANCE:
            others = reach[1 - owner] * reach[CHANCE]
            found[owner, tree.infoset[node]].append((reach[owner], others, values * (1 - 2 * owner)))
        return mix @ values

    value(0, np.ones(3))
    return found


@given(seeds)
def test_figures_agree_with_a_recursion_over_the_tree(seed):
    game = hard_tree(seed, depth=5)
    strategy = random_strategy(game, seed)
    bare = GeneralGame("bare", game.players, game.payoff, source="sequence form")
    analysis, treeless = GeneralAnalysis(strategy), GeneralAnalysis(strategy.mixing(bare, strategy.behaviour))
    assert analysis.figures.value[0] == pytest.approx(analysis.certificate.value, abs=1e-9)
    for where, nodes in by_recursion(strategy).items():
        own, others, values = map(np.array, zip(*nodes, strict=True))
        infoset = analysis.infoset(*where)
        assert infoset.reach == pytest.approx(own[0])
        if treeless.weighted:
            assert treeless.infoset(*where).action_ev == pytest.approx(others @ values, abs=1e-9)
        if others.any():
            assert infoset.action_ev == pytest.approx(others @ values / others.sum(), abs=1e-9)
        elif len(nodes) == 1:
            assert infoset.action_ev == pytest.approx(values[0], abs=1e-9)
        else:
            assert np.isnan(infoset.action_ev).all()


def test_a_matrix_gives_each_row_and_column_against_the_others_mix():
    analysis = GeneralAnalysis(Strategy.uniform(abstractions.load([[1, 2, 6], [3, 0, 0]])))
    assert analysis.infoset(0, 0).action_ev == pytest.approx([3, 1])
    assert analysis.infoset(1, 0).action_ev == pytest.approx([-2, -1, -3])
    assert analysis.infoset(1, 0).ev == pytest.approx(-2)
    for player, number in ((2, 0), (0, 1), (0, -1)):
        with pytest.raises(InputError, match="no information set"):
            analysis.infoset(player, number)


def test_depth_does_not_underflow():
    analysis = GeneralAnalysis(Strategy.uniform(chain(3000, lambda move: 1, 5)))
    assert analysis.infoset(0, 1499).action_ev == pytest.approx([1, 3])
