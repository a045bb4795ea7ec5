"""Names for array types, and two helpers for flat arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Records: TypeAlias = NDArray[Any]  # a structured array: a table with named columns


def table(*columns: str, pairs: tuple[str, ...] = ()) -> np.dtype[np.void]:
    """The dtype of a record of named integers. Each field in `pairs` holds one number for each player."""
    return np.dtype([(name, np.int64) for name in columns] + [(name, np.int64, 2) for name in pairs])


def starts(lengths: Any, first: int = 0) -> Ints:
    """The offsets of consecutive pieces with these `lengths`, followed by the end of the last."""
    return first + np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
