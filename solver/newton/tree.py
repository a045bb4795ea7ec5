"""The Newton system of limit poker, factored along the public tree."""

import itertools
from collections import Counter
from typing import Any

import numpy as np

from abstractions.arrays import Records, starts
from abstractions.betting import Decision, Round
from abstractions.deals import Deal
from abstractions.poker import PokerGame
from solver.kernels import factor, riccati, substitute
from solver.kernels.lanes import WIDTH
from solver.kernels.riccati import ALONE, EDGE, ENTER, JOIN, LEAF, NODE, PAIR, RETURN, SIDE, STEP, TASK
from solver.payoffs.blocks import board_seconds
from solver.problem import Plans, Problem
from solver.shards import aligned


class TreeNewton:
    def __init__(self, problem: Problem) -> None:
        game, shards = problem.game, problem.shards
        assert isinstance(game, PokerGame)
        programs = [_program(betting) for betting in game.rounds]
        stores, ports = _sizes(game, programs)
        nodes = np.zeros(len(stores), NODE)
        nodes["store"], nodes["ports"] = starts(stores)[:-1], starts(ports)[:-1]
        stage = np.array([deal.stage for _, deal in game.boards()])
        steps = starts([len(program) for program in programs])
        nodes["first_step"][1:], nodes["stop_step"][1:] = steps[stage], steps[stage + 1]
        nodes["span"][1:] = [_span(betting) for betting, _ in game.boards()]
        origins = [deal.parent_classes(player) for _, deal in game.boards() for player in (0, 1)]
        nodes["origin"][1:] = starts([len(origin) for origin in origins])[:-1].reshape(-1, 2)

        first_leaves = starts([len(betting.leaves) for betting in game.rounds])
        for program, first_leaf in zip(programs, first_leaves, strict=False):
            program["leaf"] += first_leaf
        tasks, levels = _tasks(game)
        side = _side(game)
        self._problem, self._payoff = problem, game.payoff
        self._system = riccati.Riccati(
            np.concatenate(programs),
            nodes,
            tasks,
            np.concatenate(origins),
            aligned(WIDTH * sum(stores)),
            aligned(sum(ports)),
            side,
        )
        shards.reserve(_scratch(game, programs))
        before = starts(stores)
        work = (before[tasks["stop"]] - before[tasks["first"]]) / _chunks(
            game.payoff.boards["lines"][tasks["first"]]
        )
        self._factoring = shards.schedule(work * (5.0 + side / 3), levels)
        plex = game.treeplexes[0]
        self._solving = shards.schedule(6.0 * np.array(stores) + 3 * plex.children, plex.levels)

    @staticmethod
    def memory(game: PokerGame, threads: int) -> int:
        programs = [_program(betting) for betting in game.rounds]
        stores, ports = _sizes(game, programs)
        return 8 * (WIDTH * sum(stores) + sum(ports) + threads * _scratch(game, programs))

    @staticmethod
    def seconds(game: PokerGame) -> float:
        return board_seconds(game, 40, 0.8, 0.06)

    def factor(self, curvature: Plans) -> None:
        problem = self._problem
        problem.shards.up(factor.factor, (self._factoring, (self._system, self._payoff, curvature)))

    def solve(self, vectors: Plans) -> None:
        problem = self._problem
        job = self._solving, (self._system, self._payoff, problem.trees, vectors)
        problem.shards.up(substitute.sweep_up, job)
        vectors[0][0] = vectors[1][0] = 0.0
        problem.shards.down(substitute.sweep_down, job)


def _program(betting: Round) -> Records:
    """The steps that merge a round's branches into frame RESULT, children first."""
    decisions = {decision.history: decision for decision in betting.decisions}
    leaves = {leaf.history: number for number, leaf in enumerate(betting.leaves)}
    exits = {way.history: number for number, way in enumerate(betting.exits)}
    steps: list[tuple[Any, ...]] = []

    def visit(decision: Decision, frame: int) -> None:
        def emit(kind: int, slots: list[int], at: int = frame, way: int = 0) -> None:
            theirs, pair = decision.last[1 - decision.player], (ends[0], ends[-1]) if ends else (0, 0)
            steps.append((kind, decision.player, at, way, theirs, (slots[0], slots[-1]), pair))

        after = {
            slot: decision.history + action for slot, action in enumerate(decision.actions, decision.first)
        }
        terminal = [slot for slot in after if after[slot] in leaves]
        onward = [slot for slot in after if after[slot] not in leaves]
        ends = [leaves[after[slot]] for slot in terminal]
        for at, slot in enumerate(onward, frame):
            if after[slot] in exits:
                emit(ENTER, [slot], at, exits[after[slot]])
            else:
                visit(decisions[after[slot]], at)
            emit(EDGE, [slot], at)
        for k in reversed(range(len(onward) - 1)):
            emit(JOIN, onward[k : k + 2], frame + k)
        if terminal:
            emit(LEAF if len(terminal) == 1 else PAIR if onward else ALONE, terminal)
        if terminal and onward:
            emit(SIDE, [terminal[0], onward[0]])
        emit(RETURN, [(terminal or onward)[0], decision.last[decision.player]])

    visit(betting.decisions[0], factor.RESULT)
    return np.array(steps, STEP)


def _chunks(lines: Any) -> Any:
    return -(-lines // WIDTH)


def _span(betting: Round) -> int:
    """The next round's lines, padded to whole registers."""
    return WIDTH * _chunks(betting.lines * len(betting.exits))


def _side(game: PokerGame) -> int:
    """The stride of the workspaces. An odd one spreads a column over the cache's sets."""
    return max(max(deal.counts) for _, deal in game.boards()) | 1


def _scratch(game: PokerGame, programs: list[Records]) -> int:
    frames = 1 + max(int(program["frame"].max()) for program in programs)
    side, lines = _side(game), game.rounds[-1].lines
    return max(factor.scratch_size(side, frames), substitute.scratch_size(side, lines))


def _sizes(game: PokerGame, programs: list[Records]) -> tuple[list[int], list[int]]:
    """For each board, the registers of its factor and the numbers in its ports."""
    merges = [Counter(program[["kind", "player"]].tolist()) for program in programs]
    stores, ports = [0], [0]
    for betting, deal in game.boards():
        first, second = counts = deal.counts
        each = sum(
            times * riccati.kept_registers(kind, counts[player], counts[1 - player])
            for (kind, player), times in merges[deal.stage].items()
        )
        stores.append(each * _chunks(betting.lines))
        ports.append((first**2 + second**2 + first * second) * _span(betting))
    return stores, ports


def _tasks(game: PokerGame) -> tuple[Records, list[int]]:
    """The factorisation's tasks, and where each round's begin."""
    numbers: dict[Deal | None, int] = {deal: number for number, (_, deal) in enumerate(game.boards(), 1)}
    tasks, levels = [], [0]
    for betting, deals in zip(game.rounds, game.deals.rounds, strict=True):
        for parent, family in itertools.groupby(deals, lambda deal: deal.parent):
            boards = [numbers[deal] for deal in family]
            tasks += [
                (numbers.get(parent, 0), boards[0], boards[-1] + 1, k) for k in range(_chunks(betting.lines))
            ]
        levels.append(len(tasks))
    return np.array(tasks, TASK), levels
