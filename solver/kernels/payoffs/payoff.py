"""The payoff products A y and -Aᵀ x: one small matrix product a leaf, with the betting lines as lanes."""

from typing import Any

from abstractions.poker.payoff import BlockPayoff
from abstractions.support.arrays import Floats
from solver.kernels.jit import inline, kernel, routine
from solver.kernels.simd.grids import Grid, grid, registers, shared, streamed, transposed, window
from solver.kernels.simd.tiles import FULL, multiply


@inline
def leaf_matrix(payoff: BlockPayoff, board: Any, leaf: Any, player: int) -> Grid:
    """The leaf's W or S, with `player`'s classes as rows."""
    rows, columns = board.classes[0], board.classes[1]
    matrix = shared(payoff.matrices, board.matrix + leaf.kind * rows * columns, columns, 1)
    return transposed(matrix) if player else matrix


@inline
def slot_window(vector: Floats, board: Any, player: int, slot: int) -> Grid:
    """One slot of a board's sequences: a row for each class, across the lines."""
    start = board.start[player] + slot * board.classes[player] * board.lines
    return window(vector, start, board.lines, board.lines)


@routine
def add_leaf(
    out: Grid,
    reach: Grid,
    sign: float,
    payoff: BlockPayoff,
    board: Any,
    leaf: Any,
    player: int,
    scratch: Floats,
) -> None:
    """Adds to `out` `sign` times what `player` wins at a leaf against the opponent's `reach`."""
    mine, theirs, chunks = board.classes[player], board.classes[1 - player], registers(board.lines)
    chips, scaled = window(payoff.chips, leaf.chips, 0, board.lines), grid(scratch, 0, chunks)
    for j in range(theirs):
        for chunk in range(chunks):
            scaled[j, chunk] = chips[0, chunk] * reach[j, chunk]
    matrix = leaf_matrix(payoff, board, leaf, 1 - player)
    multiply(out, matrix, scaled, (mine, chunks, theirs), -sign if player else sign, FULL)


@kernel
def utility(
    first: int, stop: int, scratch: Floats, payoff: BlockPayoff, player: int, plan: Floats, out: Floats
) -> None:
    """What each of `player`'s sequences wins at once against `plan`: A y, or -Aᵀ x for player 2."""
    for number in range(first, stop):
        board = payoff.boards[number]
        ahead = board.stop[player] - board.start[player]  # the same place in the next board
        out[board.start[player] : board.stop[player]] = 0.0
        for row in range(board.first_leaf, board.stop_leaf):
            leaf = payoff.leaves[row]
            mine = slot_window(out, board, player, leaf.slot[player])
            theirs = slot_window(plan, board, 1 - player, leaf.slot[1 - player])
            add_leaf(
                streamed(mine, ahead), streamed(theirs, ahead), 1.0, payoff, board, leaf, player, scratch
            )
