"""Strategies as CSV and JSON, for people and for other programs."""

import dataclasses
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from abstractions import InputError
from abstractions.betting import betting_rounds
from abstractions.catalogue import game_label
from abstractions.errors import require_type
from abstractions.files import FilePath, atomic_write, require_path
from solver.strategy import csv_format, json_format
from solver.strategy.nodes import Nodes
from solver.strategy.poker import normalised
from solver.strategy.strategy import Strategy, require_strategy

if TYPE_CHECKING:
    from solver.certificate import Certificate

WRITERS = {".csv": csv_format.write, ".json": json_format.write}


def export(
    strategy: Strategy,
    path: FilePath,
    *,
    expand: bool = False,
    board: str | None = None,
    history: str | None = None,
    threshold: float | None = None,
) -> "Certificate | None":
    """Writes a strategy to a `.csv` or `.json` file, a board at a time.

    Args:
        expand: list every real board and hand, and not one for each class.
        board: only the decisions on exactly this board, such as `AsTd`.
        history: only the decisions whose history begins so, such as `rc/`.
        threshold: zero the probabilities below this, and rescale the rest.

    Returns:
        With a threshold, the certificate of the whole thresholded strategy, whatever part of it was written.
    """
    require_strategy("strategy", strategy)
    require_path(path)
    require_type("board", board, str | None, 'Spell its cards, as in "AsTd".')
    require_type("history", history, str | None, 'Spell its actions, as in "rc/".')
    write = WRITERS.get(Path(path).suffix.lower())
    if write is None:
        raise InputError(f"Cannot tell the format of {path}. End its name in {' or '.join(WRITERS)}.")
    if threshold is not None:
        strategy = thresholded(strategy, threshold)
    nodes, certificate = Nodes(strategy, expand, board, history), None
    with atomic_write(path, "w") as file:
        if threshold is not None:
            from solver.evaluation import evaluate  # only this needs Numba

            certificate = evaluate(strategy)
        write(file, game_label(strategy.name, strategy.rules), nodes)
    return certificate


def thresholded(strategy: Strategy, threshold: float) -> Strategy:
    """A copy without the actions less likely than `threshold`. The likeliest of a situation always stay."""
    if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise InputError(f"The threshold must be a probability from 0 to 1, such as 0.01, not {threshold!r}.")
    behaviour = [[table.copy() for table in tables] for tables in strategy.behaviour]
    for player, tables in enumerate(behaviour):
        for betting, table in zip(betting_rounds(strategy.rules), tables, strict=True):
            for decision in betting.decisions_of(player):
                mix = table[:, decision.first : decision.first + len(decision.actions)]
                mix[mix < np.minimum(threshold, mix.max(axis=1, keepdims=True))] = 0
            normalised(table, betting, player)
    return dataclasses.replace(strategy, behaviour=behaviour, record={})
