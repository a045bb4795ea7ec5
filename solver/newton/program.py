"""Turns a round of betting into the steps that the Riccati kernels run."""

from collections.abc import Container
from typing import Any, TypeAlias

import numpy as np

from abstractions.poker.betting.tree import Decision, Round
from abstractions.support.arrays import Records
from abstractions.treeplex import ENTRY
from solver.kernels.newton.factor import RESULT
from solver.kernels.newton.riccati import ALONE, EDGE, ENTER, JOIN, LEAF, PAIR, RETURN, SIDE, SOLE, STEP

Program: TypeAlias = list[Records]  # for each root, the steps that merge its branches into frame RESULT


def round_program(betting: Round, first_leaf: int, locked: Container[tuple[int, int]]) -> Program:
    """`locked` holds the player and first slot of each decision that may have a locked hand."""
    steps: list[tuple[Any, ...]] = []

    def visit(decision: Decision, frame: int) -> None:
        def emit(kind: int, slots: list[int], at: int = frame, way: int = 0, stop: int = 0) -> None:
            theirs, pair = latest[1 - decision.player], (ends[0], ends[-1]) if ends else (0, 0)
            steps.append((kind, decision.player, at, way, theirs, stop * held, (slots[0], slots[-1]), pair))

        held, end = (decision.player, decision.first) in locked, decision.slots.stop
        latest = [-1 - decision.root if slot == ENTRY else slot for slot in decision.last]
        ends = [first_leaf + leaf.number for leaf in decision.endings]
        slots = list(range(decision.first, end))
        terminal, onward = slots[: len(ends)], slots[len(ends) :]
        # SIDE cannot hold a mix fixed, so beside a lock the terminal actions get a frame of their own.
        apart = bool(terminal) and (held or not onward)
        for at, (slot, child) in enumerate(
            zip(onward, decision.children[len(ends) :], strict=True), frame + apart
        ):
            if isinstance(child, Decision):
                visit(child, at)
            else:
                emit(ENTER, [slot], at, child.number)
            emit(EDGE, [slot], at)
        for k in reversed(range(len(onward) - 1)):
            emit(JOIN, onward[k : k + 2], frame + apart + k, stop=end)
        if len(terminal) == 1:
            emit(LEAF, terminal)
            if apart:
                emit(SOLE, terminal)
        elif terminal:
            emit(ALONE if apart else PAIR, terminal, stop=terminal[-1] + 1)
        if terminal and onward:
            emit(JOIN if apart else SIDE, [terminal[0], onward[0]], stop=end)
        emit(RETURN, [decision.first, latest[decision.player]])

    program = []
    for root in betting.roots:
        visit(root, RESULT)
        program.append(np.array(steps, STEP))
        steps.clear()
    return program
