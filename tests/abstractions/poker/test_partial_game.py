import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from abstractions import load
from abstractions.poker.partial_game import PartialGame, cuts


@given(st.lists(st.integers(1, 100), min_size=1, max_size=60), st.integers(1, 9))
def test_cuts_cover_the_shards_and_balance_the_work(work, parts):
    edges = cuts(np.array(work, float), parts)
    runs = [work[first:stop] for first, stop in itertools.pairwise(edges)]
    assert (len(runs), [*itertools.chain(*runs)]) == (parts, work)
    assert sum(map(bool, runs)) == min(parts, len(work))
    assert max(map(sum, runs)) <= sum(work) / parts + 2 * max(work)


def test_a_part_is_the_trunk_and_its_shards_of_the_whole_game():
    game = load("rhode-island:ranks=3,cap=1")
    A, trunk = game.payoff_matrix(), int(game.treeplexes[0].levels[-2])
    part = PartialGame(game, 4, 9)
    rows, columns = (np.r_[: each[trunk], each[trunk + 4] : each[trunk + 9]] for each in game.block_offsets)
    assert (part.payoff_matrix() != A[rows][:, columns]).nnz == 0
    assert list(part.sequence_labels(0)) == np.array(list(game.sequence_labels(0)))[rows].tolist()
    assert game.payoff_matrix().shape == A.shape
