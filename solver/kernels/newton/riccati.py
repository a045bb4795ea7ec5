"""The tables that `factor` and `substitute` share to solve the Newton system along the public tree.

Given changes a and b in the two players' reach into a node, the quadratic model of its subtree is ½aᵀPa -
aᵀCb - ½bᵀQb - pᵀa + qᵀb. A decision merges the models of its branches two at a time, by eliminating the reach
z that the acting player moves from the first to the second. docs/interior-point.md has the formulas.

Each betting round is compiled to a list of *steps*, children first, which the kernels run on each board. A
*frame* is a workspace for the matrices P, Q and C of one subtree. *Ports* are the buffers through which a
round passes its frames to the round before. A *slot* numbers one action in a round's betting tree.
"""

from typing import Any, NamedTuple

from abstractions.support.arrays import Floats, Ints, Records, table
from solver.kernels.jit import inline
from solver.kernels.simd.grids import Grid, grid, registers

# The kinds of step.
ENTER = 0  # loads `frame` from the next round, which the betting enters by exit number `exit`
EDGE = 1  # adds an action's curvature to a frame
LEAF = 2  # notes the curvature and payoff of a decision's only terminal action
PAIR = 3  # merges a decision's two terminal actions, when `frame` holds its other branches
ALONE = 4  # the same when it has no other branches; initialises `frame`
SIDE = 5  # merges the terminal actions, whose P is diagonal, with `frame`
JOIN = 6  # merges `frame` with the next one
RETURN = 7  # links the decision to the player's previous action, `slot[1]`
SOLE = 8  # initialises `frame` from one terminal action
KINDS = 9

# `slot` is the actor's first slot in each branch, and `theirs` the opponent's latest; the entry of root k is
# slot -1 - k. Where some hands may be locked, `locked` is the slot after the second branch, and otherwise 0.
STEP = table("kind", "player", "frame", "exit", "theirs", "locked", pairs=("slot", "leaf"))

# One board: its range of steps, and where its data begins in `places`, `ports` and `origins`. In the ports,
# each matrix entry takes `span` numbers, one for each betting line into the next round.
NODE = table("first_step", "stop_step", "place", "ports", "span", pairs=("origin",))

# A thread's unit of work: the steps of one root, for register `chunk` of its betting lines, on the boards
# first:stop, which are the children of board `parent`.
TASK = table("parent", "first", "stop", "root", "first_step", "stop_step", "chunk")


class Riccati(NamedTuple):
    """The tables, the stored factor and the ports of one game's Newton system."""

    steps: Records
    nodes: Records  # numbered like the payoff's boards
    tasks: Records  # parents first
    origins: Ints  # for each hand class of each board, its class in the previous round
    places: Ints  # where the factor of each board and root begins, in registers
    store: Floats  # the factor, by board, step and register of lines: the order in which solves read it
    ports: Floats
    side: int  # the stride of the workspaces: at least the most classes on any board


def kept_registers(kind: int, mine: int, theirs: int) -> int:
    """How many registers of the factor a step stores, given each player's number of hand classes."""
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
    """How many registers of the factor a step stores for all the betting lines of a board."""
    return registers(board.lines) * stored(
        step.kind, board.classes[step.player], board.classes[1 - step.player]
    )


@inline
def kept(system: Riccati, step: Any, board: Any, at: int, chunk: int) -> tuple[Grid, Grid, Grid, Grid]:
    """Views of the factor that a step stores for one register of betting lines: (vectors, Lᵀ, V, U).

    The vectors are Θ, Θ̄ and 1/(d₁+d₂) for PAIR and ALONE, d for SIDE, and Θ and Θ̄ for JOIN. Only SIDE and
    JOIN have Lᵀ and V, and only JOIN has U. Lᵀ is packed by rows, each from its diagonal on, and the diagonal
    holds reciprocals.
    """
    mine, theirs = board.classes[step.player], board.classes[1 - step.player]
    rows = at + chunk * stored(step.kind, mine, theirs)
    triangle = rows + (mine if step.kind == SIDE else 2 * mine)
    cross = triangle + mine * (mine + 1) // 2
    store = system.store
    own = grid(store, cross + mine * theirs, mine)
    return grid(store, rows, mine), grid(store, triangle, 1), grid(store, cross, theirs), own
