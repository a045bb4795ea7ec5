"""The payoff products A y and -Aᵀ x of poker with few hand classes on a board.

Each leaf of the betting tree takes one small matrix product. The betting lines that lead to a board have the
same tree after them, so they fill the SIMD lanes.
"""

from typing import Any

from abstractions.poker.payoff import BlockPayoff
from abstractions.support.arrays import Floats
from solver.kernels.jit import inline, kernel, routine
from solver.kernels.simd.grids import Grid, grid, registers, shared, streamed, transposed, window
from solver.kernels.simd.tiles import FULL, multiply


@inline
def leaf_matrix(payoff: BlockPayoff, board: Any, leaf: Any, player: int) -> Grid:
    """A leaf's payoff for each chip, with `player`'s hand classes as rows: W at a fold, S at a showdown."""
    rows, columns = board.classes[0], board.classes[1]
    matrix = shared(payoff.matrices, board.matrix + leaf.kind * rows * columns, columns, 1)
    return transposed(matrix) if player else matrix


@inline
def slot_window(vector: Floats, board: Any, player: int, slot: int) -> Grid:
    """A board's entries of `vector` for one action (slot): a row for each class, a lane for each line."""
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
    """out += sign × what `player` wins at a leaf against the opponent's `reach`.

    `out` has a row for each of the player's hand classes and `reach` for each of the opponent's. Both have a
    lane for each betting line.
    """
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
    """Writes the utility of each of `player`'s sequences against `plan`, on boards `first:stop`.

    That is A y for player 1 and -Aᵀ x for player 2: what is won at the leaves where the sequence is the
    player's last.
    """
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
