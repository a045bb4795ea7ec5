"""Passes for the dilated entropy, with which the excessive gap technique smooths best responses.

It is Σ over information sets of weight × reach × KL(behaviour ‖ centre). An information set's weight is
repeated at each of its sequences. The centre is stored as the logarithms of its action probabilities.
"""

from typing import Any

from abstractions.support.arrays import Floats
from solver.kernels.jit import inline, kernel
from solver.kernels.passes.treeplex import Tree, actions_of, ascend, mixer, parent_of, rising
from solver.kernels.simd.elementary import exp, log
from solver.kernels.simd.grids import grid, registers, window
from solver.kernels.simd.lanes import WIDTH, maximum, repeat


def scratch_size(tree: Tree) -> int:
    """How many doubles of scratch space `soften` needs on each thread."""
    return int(((tree.decisions["actions"] + 2) * (tree.decisions["width"] + WIDTH)).max(initial=0))


@inline
def _blend(tree: Tree, number: int, old: Floats, new: Floats, share: float, out: Floats) -> None:
    """out = (1 - share) old + share new, on block `number`."""
    start, count = tree.blocks[number].start, tree.blocks[number].stop - tree.blocks[number].start
    a, b, mixed = window(old, start, 0, count), window(new, start, 0, count), window(out, start, 0, count)
    for i in range(registers(count)):
        mixed[0, i] = (1 - share) * a[0, i] + share * b[0, i]


@kernel
def blend(first: int, stop: int, scratch: Floats, tree: Tree, pairs: Any, share: float) -> None:
    """old = (1 - share) old + share new, in place, for each pair of vectors (old, new) in `pairs`."""
    for number in range(first, stop):
        for old, new in pairs:
            _blend(tree, number, old, new, share, old)


@kernel
def soften(
    first: int,
    stop: int,
    scratch: Floats,
    tree: Tree,
    utility: tuple[Floats, Floats, float],
    entropy: tuple[float, Floats, Floats],
    out: Floats,
    logs: Floats,
) -> None:
    """The smoothed best response, which maximises utility - μ × entropy: a softmax at each set, bottom-up.

    `utility` is (old, new, share) and stands for (1 - share) old + share new. `entropy` is (μ, weights,
    centre). `out[0]` receives the maximum, and the rest of `out` the actions' probabilities, not yet
    normalised. `logs` receives the logarithms of the normalised probabilities, unless it is empty.
    """
    mu, weights, centre = entropy
    for number in range(stop - 1, first - 1, -1):
        _blend(tree, number, utility[0], utility[1], utility[2], out)
        for row in ascend(tree, number, out):
            decision = rising(tree, row, out)
            value, prior, log_mix = (
                actions_of(decision, out),
                actions_of(decision, centre),
                actions_of(decision, logs),
            )
            weight, above = actions_of(decision, weights), parent_of(decision, out, tree)
            width, actions = registers(decision.width), decision.actions
            best, total, score = grid(scratch, 0, 1), grid(scratch, width, 1), grid(scratch, 2 * width, width)
            # Three loops, since in one each `exp` and `log` would wait for the one before.
            for i in range(width):
                inverse_temperature, most = 1.0 / (mu * weight[0, i]), repeat(-1e300)
                for a in range(actions):
                    score[a, i] = scaled = value[a, i] * inverse_temperature + prior[a, i]
                    most = maximum(most, scaled)
                best[i], total[i] = most, 0.0
            for a in range(actions):
                for i in range(width):
                    value[a, i] = odds = exp(score[a, i] - best[i])
                    total[i] += odds
            for i in range(width):
                level = log(total[i])
                above[0, i] += mu * weight[0, i] * (best[i] + level)
                for a in range(actions if len(logs) else 0):
                    log_mix[a, i] = score[a, i] - best[i] - level


@kernel
def recentre(
    first: int, stop: int, scratch: Floats, tree: Tree, plan: Floats, spread: float, centre: Floats
) -> None:
    """Sets `centre` to the log of a plan's action probabilities, mixed with `spread` of uniform play."""
    for row in range(tree.blocks[first].first_row, tree.blocks[stop - 1].stop_row):
        decision = tree.decisions[row]
        reach, logs = actions_of(decision, plan), actions_of(decision, centre)
        for i in range(registers(decision.width)):
            floor, scale = mixer(reach, decision.actions, i)
            for a in range(decision.actions):
                logs[a, i] = log(
                    (1 - spread) * maximum(reach[a, i], floor) * scale + spread / decision.actions
                )


@kernel
def dilate(first: int, stop: int, scratch: Floats, tree: Tree, below: Floats, weights: Floats) -> None:
    """Computes the entropy's weights bottom-up, in place.

    An information set's weight grows by the largest, over its actions, of the summed weights of the sets that
    follow the action. `below` is a workspace for those sums, and must hold zeros on entry.
    """
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, below):
            decision = tree.decisions[row]
            children, weight = actions_of(decision, below), actions_of(decision, weights)
            above = parent_of(decision, below, tree)
            for i in range(registers(decision.width)):
                most = children[0, i]
                for a in range(1, decision.actions):
                    most = maximum(most, children[a, i])
                total = weight[0, i] + most
                for a in range(decision.actions):
                    weight[a, i] = total
                above[0, i] += total
