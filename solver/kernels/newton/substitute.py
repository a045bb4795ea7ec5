"""Solves the factored Newton system in place, by forward and back substitution along the public tree.

Going up, a merge leaves its linear term p in the first branch's slot and w = L⁻¹(p₂ - p₁) in the second's,
and adds its change of q to the slot of the opponent's latest action. Going down, the first slot holds a, the
change of reach into the merge. `riccati` and docs/interior-point.md define the symbols.
"""

from typing import Any

from abstractions.poker.payoff import BlockPayoff
from abstractions.support.arrays import Floats
from solver.kernels.jit import inline, kernel, routine
from solver.kernels.newton.riccati import ALONE, JOIN, PAIR, RETURN, SIDE, Riccati, kept, step_size
from solver.kernels.passes.treeplex import ascend, descend
from solver.kernels.payoffs.payoff import add_leaf, slot_window
from solver.kernels.simd.grids import AHEAD, Grid, corner, grid, registers, streamed, window
from solver.kernels.simd.lanes import WIDTH, Lanes, repeat


def scratch_size(side: int, lines: int) -> int:
    """How many doubles of scratch space a solve needs on each thread."""
    return side * (3 * WIDTH + 2 * (lines + WIDTH))


@inline
def _slot(vectors: Any, trees: Any, board: Any, number: int, player: int, slot: int) -> Grid:
    """A player's entries for one slot, by class and line. A negative slot is an entry into the round."""
    if slot < 0:
        entry = trees[player].blocks[number].entry + (-1 - slot) * board.classes[player] * board.lines
        return window(trees[player].roots, entry, board.lines, board.lines)
    return slot_window(vectors[player], board, player, slot)


@inline
def _forward(triangle: Grid, vector: Grid, count: int) -> None:
    """vector = L⁻¹ vector."""
    at = 0
    for i in range(count):
        vector[i] = solved = vector[i] * triangle[at]
        for j in range(1, count - i):
            vector[i + j] -= triangle[at + j] * solved
        at += count - i


@inline
def _backward(triangle: Grid, vector: Grid, count: int) -> None:
    """vector = L⁻ᵀ vector."""
    at = count * (count + 1) // 2
    for i in range(count - 1, -1, -1):
        at -= count - i
        rest = vector[i]
        for j in range(count - i - 1, 0, -1):
            rest -= triangle[at + j] * vector[i + j]
        vector[i] = rest * triangle[at]


@inline
def _add_product(out: Grid, matrix: Grid, vector: Grid, rows: int, columns: int, sign: float) -> None:
    """out += sign * matrix @ vector."""
    for i in range(rows):
        dot = repeat(0.0)
        for j in range(columns):
            dot += matrix[i, j] * vector[j]
        out[i] += sign * dot


@inline
def _add_transposed(out: Grid, matrix: Grid, vector: Grid, rows: int, columns: int, sign: float) -> None:
    """out += sign * matrixᵀ @ vector."""
    for i in range(rows):
        factor: Lanes = sign * vector[i]
        for j in range(columns):
            out[j] += matrix[i, j] * factor


@routine
def _merge_up(step: Any, board: Any, parts: Any, slots: Any, scratch: Floats) -> None:
    """SIDE: p = p₁ + d L⁻ᵀw. JOIN: p = Θp₁ + Θ̄p₂ + Uᵀw. Both: q -= Vᵀw."""
    (shares, triangle, v, u), (first, second, opponent) = parts, slots
    triangle, v, u = streamed(triangle, AHEAD), streamed(v, AHEAD), streamed(u, AHEAD)
    mine, theirs = board.classes[step.player], board.classes[1 - step.player]
    w, p, q = grid(scratch, 0, 1), grid(scratch, mine, 1), grid(scratch, 2 * mine, 1)
    for i in range(mine):
        w[i] = second[i] - first[i]
    _forward(triangle, w, mine)
    for j in range(theirs):
        q[j] = opponent[j]
    _add_transposed(q, v, w, mine, theirs, 1.0 if step.player else -1.0)  # V is of player 1's payoff
    for j in range(theirs):
        opponent[j] = q[j]
    if step.kind == SIDE:
        for i in range(mine):
            second[i] = w[i]
        _backward(triangle, w, mine)
        for i in range(mine):
            first[i] += shares[0, i] * w[i]
    else:
        for i in range(mine):
            p[i] = shares[0, i] * first[i] + shares[1, i] * second[i]
        _add_transposed(p, u, w, mine, mine, 1.0)
        for i in range(mine):
            first[i], second[i] = p[i], w[i]


@routine
def _merge_down(step: Any, board: Any, parts: Any, slots: Any, scratch: Floats) -> None:
    """z = L⁻ᵀ(w + Ua + Vb), where SIDE has U = L⁻¹d. The branches get Θa - z and Θ̄a + z; SIDE has Θ = 1."""
    (shares, triangle, v, u), (first, second, opponent) = parts, slots
    triangle, v, u = streamed(triangle, -AHEAD), streamed(v, -AHEAD), streamed(u, -AHEAD)
    mine, theirs = board.classes[step.player], board.classes[1 - step.player]
    z, a, b = grid(scratch, 0, 1), grid(scratch, mine, 1), grid(scratch, 2 * mine, 1)
    for i in range(mine):
        a[i] = first[i]
        z[i] = shares[0, i] * a[i] if step.kind == SIDE else repeat(0.0)
    for j in range(theirs):
        b[j] = opponent[j]
    if step.kind == SIDE:
        _forward(triangle, z, mine)
    _add_product(z, v, b, mine, theirs, -1.0 if step.player else 1.0)
    if step.kind == JOIN:
        _add_product(z, u, a, mine, mine, 1.0)
    for i in range(mine):
        z[i] += second[i]
    _backward(triangle, z, mine)
    for i in range(mine):
        if step.kind == SIDE:
            first[i], second[i] = a[i] - z[i], z[i]
        else:
            first[i], second[i] = shares[0, i] * a[i] - z[i], shares[1, i] * a[i] + z[i]


@inline
def _slots(vectors: Any, trees: Any, board: Any, number: int, step: Any) -> tuple[Grid, Grid, Grid]:
    """The entries of a step's two branches, and those of the opponent's latest action."""
    first = _slot(vectors, trees, board, number, step.player, step.slot[0])
    second = _slot(vectors, trees, board, number, step.player, step.slot[1])
    return first, second, _slot(vectors, trees, board, number, 1 - step.player, step.theirs)


@inline
def _chunk(slots: Any, chunk: int) -> tuple[Grid, Grid, Grid]:
    """The same three views, at register `chunk` of the betting lines."""
    return corner(slots[0], 0, chunk), corner(slots[1], 0, chunk), corner(slots[2], 0, chunk)


@routine
def _pair_up(
    system: Riccati, payoff: BlockPayoff, step: Any, board: Any, at: int, slots: Any, scratch: Floats
) -> None:
    """Merges two terminal actions: z₀ = (p₂ - p₁)/(d₁ + d₂), and q changes by the payoff of moving z₀."""
    first, second, opponent = slots
    for chunk in range(registers(board.lines)):
        shares = kept(system, step, board, at, chunk)[0]
        for i in range(board.classes[step.player]):
            p1, p2 = first[i, chunk], second[i, chunk]
            first[i, chunk], second[i, chunk] = (
                shares[0, i] * p1 + shares[1, i] * p2,
                shares[2, i] * (p2 - p1),
            )
    for which in range(2):
        leaf = payoff.leaves[step.leaf[which]]
        add_leaf(opponent, second, 2.0 * which - 1.0, payoff, board, leaf, 1 - step.player, scratch)


@routine
def _pair_down(
    system: Riccati, payoff: BlockPayoff, step: Any, board: Any, at: int, slots: Any, scratch: Floats
) -> None:
    """Splits a between two terminal actions, as Θa - z and Θ̄a + z with z = z₀ + (C₂ - C₁)b/(d₁ + d₂)."""
    first, second, opponent = slots
    mine, chunks = board.classes[step.player], registers(board.lines)
    start = WIDTH * chunks * system.side  # after what `add_leaf` uses
    scratch[start : start + WIDTH * chunks * mine] = 0.0
    gain = window(scratch, start, WIDTH * chunks, board.lines)
    for which in range(2):
        leaf = payoff.leaves[step.leaf[which]]
        add_leaf(gain, opponent, 2.0 * which - 1.0, payoff, board, leaf, step.player, scratch)
    for chunk in range(chunks):
        shares = kept(system, step, board, at, chunk)[0]
        for i in range(mine):
            a, z = first[i, chunk], second[i, chunk] + shares[2, i] * gain[i, chunk]
            first[i, chunk], second[i, chunk] = shares[0, i] * a - z, shares[1, i] * a + z


@kernel
def solve_up(
    first: int, stop: int, scratch: Floats, system: Riccati, payoff: BlockPayoff, trees: Any, vectors: Any
) -> None:
    """Forward substitution on boards `first:stop`. `vectors` holds each player's right-hand side."""
    for number in range(stop - 1, first - 1, -1):
        node, board = system.nodes[number], payoff.boards[number]
        for player in range(2):
            ascend(trees[player], number, vectors[player])
        at = system.places[node.place]
        for index in range(node.first_step, node.stop_step):
            step = system.steps[index]
            slots = _slots(vectors, trees, board, number, step)
            if step.kind in (PAIR, ALONE):
                _pair_up(system, payoff, step, board, at, slots, scratch)
            elif step.kind in (SIDE, JOIN):
                for chunk in range(registers(board.lines)):
                    _merge_up(
                        step, board, kept(system, step, board, at, chunk), _chunk(slots, chunk), scratch
                    )
            elif step.kind == RETURN:
                for i in range(board.classes[step.player]):
                    for chunk in range(registers(board.lines)):
                        slots[1][i, chunk] += slots[0][i, chunk]
            at += step_size(step, board)


@kernel
def solve_down(
    first: int, stop: int, scratch: Floats, system: Riccati, payoff: BlockPayoff, trees: Any, vectors: Any
) -> None:
    """Back substitution, which leaves each player's Newton step in `vectors`. Entry 0 of both must be 0."""
    for number in range(first, stop):
        node, board = system.nodes[number], payoff.boards[number]
        for player in range(2):
            descend(trees[player], number, vectors[player])
        at = system.places[node.place]
        for index in range(node.first_step, node.stop_step):
            at += step_size(system.steps[index], board)
        for index in range(node.stop_step - 1, node.first_step - 1, -1):
            step = system.steps[index]
            slots = _slots(vectors, trees, board, number, step)
            at -= step_size(step, board)
            if step.kind in (PAIR, ALONE):
                _pair_down(system, payoff, step, board, at, slots, scratch)
            elif step.kind in (SIDE, JOIN):
                for chunk in range(registers(board.lines) - 1, -1, -1):
                    _merge_down(
                        step, board, kept(system, step, board, at, chunk), _chunk(slots, chunk), scratch
                    )
            elif step.kind == RETURN:
                for i in range(board.classes[step.player]):
                    for chunk in range(registers(board.lines)):
                        slots[0][i, chunk] = slots[1][i, chunk]
