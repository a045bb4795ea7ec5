"""A report's rows: the average figures of the player to act, in a group of hands or of boards."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.analysis.poker import Node


class Row(NamedTuple):
    """`share` is in proportion to the group's probability, and `frequency` has an entry for each action."""

    name: str
    share: float
    equity: float
    ev: float
    frequency: tuple[float, ...]


def hands_row(name: str, node: Node, members: NDArray[np.bool_] | slice = slice(None)) -> Row:
    """The average over some of a node's hands, by default all."""
    figures = np.column_stack([node.equity, node.ev, node.frequency])[members]
    return _average(name, node.share[members], figures)


def merged(name: str, rows: Sequence[Row]) -> Row:
    """The average of several rows, which has the sum of their shares."""
    figures = np.array([(row.equity, row.ev, *row.frequency) for row in rows])
    return _average(name, np.array([row.share for row in rows]), figures)


def normalised(rows: Iterable[Row]) -> list[Row]:
    """The rows whose share is positive, with the shares scaled to sum to 1."""
    kept = [row for row in rows if row.share > 0]
    total = math.fsum(row.share for row in kept)
    return [row._replace(share=row.share / total) for row in kept]


def _average(name: str, shares: NDArray[np.float64], figures: NDArray[np.float64]) -> Row:
    total = float(shares.sum())
    equity, ev, *frequency = (shares / (total or 1) @ figures).tolist()
    return Row(name, total, equity, ev, tuple(frequency))
