"""What factoring a general game's Newton system will cost, estimated before anything is ordered."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from abstractions.general.game import GeneralGame

WIDE_CORE = 300  # from which it is worth asking whether A is banded


class Cost(NamedTuple):
    seconds: float  # of an iteration
    memory: int
    dense: bool  # whether that is by the dense factorisation


_known: WeakKeyDictionary[GeneralGame, Cost] = WeakKeyDictionary()


def cost_of(game: GeneralGame) -> Cost:
    """The cost of the quicker factorisation, with constants fitted to OpenSpiel's games and random ones."""
    if game not in _known:
        _known[game] = min(_sparse_cost(game), _dense_cost(game))
    return _known[game]


def _dense_cost(game: GeneralGame) -> Cost:
    few, many = sorted(game.sequences[player] + game.infosets[1 - player] for player in (0, 1))
    nanoseconds = (many + few / 3) * few**2 / 30 + 6 * many * few + 5 * game.nonzeros
    return Cost(1e-9 * nanoseconds, 16 * few * (many + few) + 70 * game.nonzeros, True)


def _sparse_cost(game: GeneralGame) -> Cost:
    unknowns = sum(game.sequences) + sum(game.infosets)
    fill, operations = _cores(game)
    entries = 2 * unknowns + 2.5 * game.nonzeros + fill
    nanoseconds = 100 * unknowns + 20 * entries + 0.8 * operations
    return Cost(1e-9 * nanoseconds, int(16 * entries) + 350 * unknowns + 130 * game.nonzeros, False)


def _cores(game: GeneralGame) -> tuple[float, float]:
    """The entries and operations that the cycles of A add to the factor.

    A is a graph between the two players' sequences. Each component fills a dense core, which is no wider than
    the number of its cycles or of either player's sequences in it, and no worse than a band.
    """
    from scipy.sparse import block_array
    from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

    A = game.payoff
    graph = block_array([[None, A], [A.T, None]], format="csr")
    count, labels = connected_components(graph, directed=False)
    rows, columns = (np.bincount(part, minlength=count) for part in np.split(labels, [A.shape[0]]))
    cycles = np.bincount(labels[: A.shape[0]], np.diff(A.indptr), count) - rows - columns + 1
    widths = np.minimum(cycles, np.minimum(rows, columns))
    cores = 1.2 * float(np.sum(widths**2)), float(np.sum(widths**3))
    if widths.max() < WIDE_CORE:
        return cores
    places, edges = np.argsort(reverse_cuthill_mckee(graph, symmetric_mode=True)), graph.tocoo()
    band = np.zeros(len(places))
    np.maximum.at(band, edges.row, (places[edges.row] - places[edges.col]).astype(float))
    return min(cores, (float(band.sum()), float(band @ band)))
