"""Resumes a regret method on poker from version 1, which kept its state in vectors over all sequences."""

from typing import Any

import numpy as np

from abstractions.support.arrays import Floats
from solver.methods.regret import AVERAGE_SIZE
from solver.walk.engine import Engine


def numbers(steps: int, method: Any) -> dict[str, Any]:
    """The numbers that version 1 lacks. It had updated both players' regrets in its last step."""
    total = sum(float(step) ** method.gamma for step in range(1, steps + 1))
    return {"method/updated": steps, "method/total_weight": total}


def fill(
    weights: Floats, name: str, vector: Floats, player: int, engine: Engine, saved: dict[str, Any]
) -> None:
    """Fills the engine's `weights` from the vector of that `name`."""
    layout = engine.layout
    layout.pack(vector, player, weights)
    if name == "method/average":  # which was a weighted sum, and is now a mean
        weights *= AVERAGE_SIZE / (saved["method/total_weight"] or np.inf)
    elif name in ("method/regrets", "method/mix"):  # the engine's are for each unit of a class's mass
        for board in range(1, len(layout.deals)):
            layout.block(weights, player, board)[:] *= engine.tables.scales[player] / engine.tables.masses(
                player, board
            )
