"""One player's pass through a poker game, a board at a time.

While a group of subgames is in cache, it goes from the opponent's weights to their reach, settles the leaves,
pulls the values up and updates the regrets. Only the weights go through main memory.

A value is for each unit of its class's mass, so that it has the same scale on every board.
"""

from typing import Any

from numpy import uintp as unsigned  # an index that needs no check for being negative

from abstractions.support.arrays import Floats, Records
from solver.kernels.jit import inline, kernel, routine
from solver.kernels.simd.transposes import add_transposed, evenly, listed, transpose
from solver.kernels.simd.vectors import LENGTH, flush_subnormals, view
from solver.kernels.walk.decisions import ascend, descend
from solver.kernels.walk.leaves import settle
from solver.kernels.walk.tables import (
    BEST,
    COLLECT,
    DESCEND,
    NOWHERE,
    Numbers,
    PassSettings,
    Ports,
    Tables,
    Weights,
)


@inline
def _clear(array: Numbers, start: int, stop: int) -> None:
    for i in range(unsigned(start), unsigned(stop)):
        array[i] = 0.0


@inline
def _copy(target: Numbers, source: Numbers, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


@inline
def _enter(reach: Numbers, port: Numbers, board: Any, group: Any, tables: Tables, player: int) -> None:
    """Fetches a player's reach at the group's roots from the parent's port. It may overrun the roots."""
    parent, width = tables.boards[board.parent], board.width[player]
    for root in range(0, group.subgames, LENGTH):
        for i in range(0, width, LENGTH):
            rows = listed(tables.theirs.parents, board.first_class[player] + i, parent.port_pitch)
            transpose(
                reach, root * width + i, evenly(width), port, parent.port + group.first_subgame + root, rows
            )


@inline
def _lift(sums: Numbers, values: Numbers, board: Any, group: Any, tables: Tables, player: int) -> None:
    """Adds the values at the group's roots to `sums`, which has the shape of the parent's port."""
    width, first = board.width[player], board.first_class[player]
    roots, share = view(values, 0, width, values), view(tables.mine.shares, first, 0, values)
    for root in range(group.subgames):
        for i in range(0, width, LENGTH):
            roots[root, i] *= share[0, i]
    _clear(values, group.subgames * width, (group.subgames + -group.subgames % LENGTH) * width)
    for root in range(0, group.subgames, LENGTH):
        for i in range(0, width, LENGTH):
            rows = listed(tables.mine.parents, first + i, tables.boards[board.parent].port_pitch)
            add_transposed(sums, group.first_subgame + root, rows, values, root * width + i, evenly(width))


@inline
def _exit(port: Numbers, reach: Numbers, board: Any, exits: Records, player: int) -> None:
    """Leaves a player's reach at the ends of the round for the boards that follow."""
    for at in range(len(exits)):
        column, strip = (
            port[board.port + exits[at].column :],
            reach[exits[at].strip[player] * board.width[player] :],
        )
        for i in range(board.classes[player]):
            column[unsigned(i * board.port_pitch)] = strip[i]


@inline
def _return(values: Numbers, port: Numbers, board: Any, exits: Records, player: int) -> None:
    """Adds the values that the following boards have left for the ends of the round."""
    for at in range(len(exits)):
        column, strip = (
            port[board.port + exits[at].column :],
            values[exits[at].strip[player] * board.width[player] :],
        )
        for i in range(board.classes[player]):
            strip[i] += column[unsigned(i * board.port_pitch)]


@inline
def _collect(ports: Ports, board: Any, step: Any, player: int) -> None:
    size = board.classes[player] * board.port_pitch
    total = view(ports.values, board.port, 0, ports.values)
    parts = view(
        ports.sums, step.sum, max(board.classes[0], board.classes[1]) * board.port_pitch, ports.values
    )
    for part in range(step.parts):
        for i in range(0, size, LENGTH):
            total[0, i] += parts[part, i]


@routine
def _visit(
    number: int,
    step: Any,
    sums: Numbers,
    work: Numbers,
    tables: Tables,
    weights: Weights,
    ports: Ports,
    settings: PassSettings,
    seen: Any,
) -> None:
    """Takes a step on one board. The pair `seen`, unless empty, gets all groups' reach and values."""
    seen_reach, seen_values = seen
    board, player, other = tables.boards[number], settings.player, 1 - settings.player
    for row in range(board.first_group, board.stop_group):
        group = tables.groups[row]
        reach_size, value_size = (
            group.strips[other] * board.width[other],
            group.strips[player] * board.width[player],
        )
        reach, values, scratch = work, work[reach_size:], work[reach_size + value_size :]
        exits = tables.exits[group.first_exit : group.stop_exit]
        _enter(reach, ports.reach, board, group, tables, other)
        descend(reach, board, group, tables.theirs, weights, settings, step.kind != DESCEND)
        if step.kind == DESCEND:
            _exit(ports.reach, reach, board, exits, other)
            continue
        _clear(values, 0, value_size)
        _return(values, ports.values, board, exits, player)
        settle(values, reach, scratch, number, group, tables, weights, settings)
        ascend(values, board, group, tables.mine, weights, settings)
        if len(seen_values):
            _copy(seen_reach, reach, reach_size)
            _copy(seen_values, values, value_size)
            seen_reach, seen_values = seen_reach[reach_size:], seen_values[value_size:]
        else:
            _lift(sums, values, board, group, tables, player)


@kernel
def walk(
    first: int,
    stop: int,
    scratch: Floats,
    steps: Records,
    tables: Tables,
    weights: Weights,
    ports: Ports,
    settings: PassSettings,
    seen: tuple[Numbers, Numbers],
) -> None:
    """Takes the steps `first:stop` of a pass. It computes in the number type of the `ports`."""
    work, flushed = scratch.view(ports.sums.dtype), flush_subnormals(settings.mode < BEST)  # only in updates
    for at in range(first, stop):
        step = steps[at]
        parent = tables.boards[step.parent]
        if step.kind == COLLECT:
            _collect(ports, parent, step, settings.player)
            continue
        sums = ports.values[parent.port :] if step.sum == NOWHERE else ports.sums[step.sum :]
        if step.kind != DESCEND and not len(seen[1]):
            _clear(sums, 0, parent.classes[settings.player] * parent.port_pitch)
        for number in range(step.first, step.stop):
            _visit(number, step, sums, work, tables, weights, ports, settings, seen)
    flush_subnormals(flushed)
