"""Lays a partial export over a base strategy that is held as the engine's weights, as a flop's is."""

from collections.abc import Sequence

import numpy as np

from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Ints, starts
from solver.formats.poker.assembly import Edits
from solver.kernels.walk.tables import Numbers
from solver.parallel.machine import INTERPRETER_BYTES, require_memory
from solver.strategy.strategy import PackedStrategy, Strategy, strategy_of_weights
from solver.walk.layout import Layout


def patched(base: PackedStrategy, edits: Sequence[Sequence[Edits]]) -> Strategy:
    """A copy of `base` with the `edits` of each player and round. It is in doubles, so that none is rounded.

    Where the edits tell apart hands that the base plays alike, the copy is of a game with more classes.
    """
    splits = any(each.split for rounds in edits for each in rounds)
    layout = base.layout
    if splits:
        layout = Layout(PokerGame(base.rules, name=base.name, partition=_partition(base, edits)))
    _require_room(base, layout, splits)
    pair = layout.zeros(np.float64)
    for player, weights in enumerate(base.packed(layout)):
        pair[player][:] = weights
        for stage, each in enumerate(edits[player]):
            if len(each.cells):
                _write(layout, pair[player], player, stage, each)
    return strategy_of_weights(layout, pair)


def _partition(base: PackedStrategy, edits: Sequence[Sequence[Edits]]) -> list[list[Ints]]:
    partition = [[labels.copy() for labels in rounds] for rounds in base.classes]
    for player in (0, 1):
        for labels, each in zip(partition[player], edits[player], strict=True):
            labels.flat[each.cells] = labels.max() + 1 + each.kinds
    return partition


def _require_room(base: PackedStrategy, layout: Layout, splits: bool) -> None:
    size = 8 + splits * np.dtype(base.number_type).itemsize  # of each weight, with its copy on the way
    job, cure = "Laying it over a copy of the base in doubles", "Use a larger machine."
    if splits:
        job += ", with the suits that it tells apart,"
        cure = "Edit an export made without --expand, in which a row stands for all the suits that are alike."
    require_memory(job, INTERPRETER_BYTES + base.nbytes + size * sum(layout.sizes), None, cure)


def _write(layout: Layout, weights: Numbers, player: int, stage: int, edits: Edits) -> None:
    labels = layout.game.deals.class_map(player, stage).ravel()[edits.cells]
    classes, examples = np.unique(labels, return_index=True)
    firsts = starts(layout.classes[layout.stages == stage, player])
    deals = np.searchsorted(firsts, classes, "right") - 1
    for deal in np.unique(deals).tolist():
        here = deals == deal
        rows = edits.behaviour[edits.kinds[examples[here]]][:, layout.slots[stage][player]]
        block = layout.block(weights, player, layout.boards_of(stage).start + deal)
        block[:, :, classes[here] - firsts[deal]] = rows.transpose(1, 2, 0)
