"""Names for the array types in annotations."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Records: TypeAlias = NDArray[Any]  # a structured array: a table with named columns


def table(*columns: str, pairs: tuple[str, ...] = ()) -> np.dtype[np.void]:
    """The row type of a table of integers. Each column in `pairs` holds one number for each player."""
    return np.dtype([(name, np.int64) for name in columns] + [(name, np.int64, 2) for name in pairs])


def starts(lengths: Any, first: int = 0) -> Ints:
    """Where each of a run of pieces begins, followed by where the last one ends."""
    return first + np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
