"""The tables of the tree-structured Newton solve, shared by its two halves: `factor` and `substitute`.

Given steps a and b in the two players' reach into a node, its subtree is worth
½aᵀPa - aᵀCb - ½bᵀQb - pᵀa + qᵀb. A decision merges its branches two at a time, eliminating the step z that
the actor moves from the first to the second. docs/interior-point.md has the formulas.
"""

from typing import Any, NamedTuple

from abstractions.support.arrays import Floats, Ints, Records, table
from solver.kernels.jit import inline
from solver.kernels.simd.grids import Grid, grid, registers

# The steps of one betting round, children first. The matrices P, Q and C of a subtree make a *frame*.
ENTER = 0  # a frame from the next round, by way `exit`
EDGE = 1  # adds an action's curvature to a frame
LEAF = 2  # the decision's one terminal action
PAIR = 3  # merges its two terminal actions, where `frame` holds its other branches
ALONE = 4  # the same where there are none, which starts `frame`
SIDE = 5  # merges the terminal actions, whose P is diagonal, with `frame`
JOIN = 6  # merges `frame` with the next one
RETURN = 7  # hands the decision to the action that led to it, `slot[1]`
SOLE = 8  # one terminal action, which starts `frame`
KINDS = 9

# `slot` is the actor's first slot in each branch, and `theirs` the opponent's latest; the entry of root k is
# slot -1 - k. Where some hands may be locked, `locked` is the slot after the second branch, and otherwise 0.
STEP = table("kind", "player", "frame", "exit", "theirs", "locked", pairs=("slot", "leaf"))

# A board's steps; where its roots are listed in `places`; where the frames from the next round begin in
# `ports`, with `span` ways in to each entry; and where its classes' parents begin in `origins`.
NODE = table("first_step", "stop_step", "place", "ports", "span", pairs=("origin",))

# One register of lines of one root, with its steps, on the boards first:stop: the children of `parent`.
TASK = table("parent", "first", "stop", "root", "first_step", "stop_step", "chunk")


class Riccati(NamedTuple):
    steps: Records
    nodes: Records  # numbered like the payoff's boards
    tasks: Records  # parents first
    origins: Ints
    places: Ints  # where the factor of each board and root begins, in registers
    store: Floats  # the factor, by board, step and register of lines: the order in which solves read it
    ports: Floats
    side: int  # no board has more classes


def kept_registers(kind: int, mine: int, theirs: int) -> int:
    """The registers that a step keeps, given the two players' classes; see `kept`."""
    if kind in (PAIR, ALONE):
        return 3 * mine
    if kind == SIDE:
        return mine + mine * (mine + 1) // 2 + mine * theirs
    if kind == JOIN:
        return 2 * mine + mine * (mine + 1) // 2 + mine * theirs + mine * mine
    return 0


stored = inline(kept_registers)  # the same, for kernels


@inline
def step_size(step: Any, board: Any) -> int:
    """The registers that a step keeps for all the lines of a board."""
    return registers(board.lines) * stored(
        step.kind, board.classes[step.player], board.classes[1 - step.player]
    )


@inline
def kept(system: Riccati, step: Any, board: Any, at: int, chunk: int) -> tuple[Grid, Grid, Grid, Grid]:
    """What a step keeps for one register of lines, as far as it has them: (rows of numbers, Lᵀ, V, U).

    The rows are Θ, Θ̄ and 1/(d₁+d₂) for two leaves, d for SIDE, and Θ and Θ̄ for JOIN. Lᵀ is packed by rows,
    each from its diagonal on, and the diagonal holds reciprocals.
    """
    mine, theirs = board.classes[step.player], board.classes[1 - step.player]
    rows = at + chunk * stored(step.kind, mine, theirs)
    triangle = rows + (mine if step.kind == SIDE else 2 * mine)
    cross = triangle + mine * (mine + 1) // 2
    store = system.store
    own = grid(store, cross + mine * theirs, mine)
    return grid(store, rows, mine), grid(store, triangle, 1), grid(store, cross, theirs), own
