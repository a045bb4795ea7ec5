import numpy as np
from hypothesis import given

from abstractions.formats.general import efg
from abstractions.general.tree import along_paths
from tests.trees import trees


@given(trees())
def test_folding_along_paths_matches_a_loop(tree):
    parent = efg.read("game", tree.text).tree.parent
    values = np.arange(len(parent)) ** 2
    sums = values.copy()
    for node in range(1, len(parent)):
        sums[node] += sums[parent[node]]
    assert along_paths(parent, values, np.add).tolist() == sums.tolist()
