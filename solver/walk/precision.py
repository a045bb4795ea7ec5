"""The ways to store a player's weights."""

from typing import NamedTuple

import numpy as np

AUTO = "auto"


class Precision(NamedTuple):
    """`stored` is the type of the weights in memory and in files, and `working` that of a regret update."""

    name: str
    stored: type[np.floating]
    working: type[np.floating]
    resolution: float  # the gap that it reaches with room to spare, as a share of the game's `unit`


DOUBLE = Precision("double", np.float64, np.float64, 0.0)
SINGLE = Precision("single", np.float32, np.float32, 1e-5)
COMPACT = Precision("compact", np.float16, np.float32, 5e-4)
PRECISIONS = {each.name: each for each in (DOUBLE, SINGLE, COMPACT)}  # from the widest
