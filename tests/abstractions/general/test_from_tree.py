import numpy as np
import pytest
from hypothesis import given

from abstractions import InputError
from abstractions.formats import efg
from abstractions.general.from_tree import tree_game
from abstractions.general.tree import along_paths
from tests.trees import random_tree, trees


@given(trees())
def test_folding_along_paths_matches_a_loop(tree):
    parent = efg.read("game", tree.text).tree.parent
    values = np.arange(len(parent)) ** 2
    sums = values.copy()
    for node in range(1, len(parent)):
        sums[node] += sums[parent[node]]
    assert along_paths(parent, values, np.add).tolist() == sums.tolist()


@pytest.mark.parametrize(("field", "value"), [("parent", 0), ("parent", 99), ("owner", 7), ("infoset", 99)])
def test_a_damaged_tree_is_refused(field, value):
    game = efg.read("game", random_tree(1).text)
    damaged = game.tree._replace(**{field: np.full_like(game.tree.parent, value)})
    with pytest.raises(InputError, match="damaged"):
        tree_game("game", damaged, game.players, source="efg")
