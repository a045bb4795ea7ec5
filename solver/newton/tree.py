"""The Newton system of poker with small blocks: factored along the tree, a betting line to a SIMD lane."""

import itertools
from typing import Any, ClassVar

import numpy as np

from abstractions.game import Plans
from abstractions.poker.betting.tree import Round
from abstractions.poker.chance.deals import Deal
from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats, Ints, Records, starts
from solver.kernels.newton import factor, riccati, substitute
from solver.kernels.newton.riccati import KINDS, NODE, TASK
from solver.kernels.simd.lanes import WIDTH
from solver.newton.base import Passes
from solver.newton.program import Program, round_program
from solver.parallel.threads import aligned

SEQUENCE_COST = 40, 0.8, 0.06  # the coefficients of `sequence_nanoseconds`, by powers of the classes


class TreeNewton:
    supports_mpi: ClassVar[bool] = True

    def __init__(self, problem: Passes[PokerGame]) -> None:
        game, pool = problem.game, problem.pool
        programs = _programs(game)
        stores, ports = _sizes(game, programs)
        steps = [starts([len(root) for root in program]) for program in programs]
        for earlier, later in itertools.pairwise(steps):
            later += earlier[-1]
        nodes = np.zeros(len(stores), NODE)
        nodes["place"], nodes["ports"] = starts([len(store) for store in stores])[:-1], starts(ports)[:-1]
        nodes["first_step"][1:], nodes["stop_step"][1:] = np.transpose(
            [steps[deal.stage][[0, -1]] for _, deal in game.boards()]
        )
        nodes["span"][1:] = [_span(betting) for betting, _ in game.boards()]
        origins = [deal.parent_classes(player) for _, deal in game.boards() for player in (0, 1)]
        nodes["origin"][1:] = starts([len(origin) for origin in origins])[:-1].reshape(-1, 2)

        tasks, work, levels = _tasks(game, steps, stores)
        side, places = _side(game), starts(np.concatenate(stores))
        self._problem, self._payoff = problem, game.payoff
        self._system = riccati.Riccati(
            np.concatenate([root for program in programs for root in program]),
            nodes,
            tasks,
            np.concatenate(origins),
            places,
            aligned(WIDTH * int(places[-1])),
            aligned(sum(ports)),
            side,
        )
        pool.reserve(_scratch(game, programs))
        self._factoring = pool.schedule(work * (5.0 + side / 3), levels)
        # The ports of the subgames' parents, where the frames of all MPI processes are summed.
        first, stop = starts(ports)[game.treeplexes[0].levels[-3:-1]]
        self._junction = self._system.ports[first:stop] if pool.processes.size > 1 else np.zeros(0)
        plex, registers = game.treeplexes[0], np.array([store.sum() for store in stores])
        self._solving = pool.schedule(6.0 * registers + 3 * plex.children, plex.levels)

    @staticmethod
    def memory(game: PokerGame, threads: int) -> int:
        programs = _programs(game)
        stores, ports = _sizes(game, programs)
        return 8 * (
            WIDTH * int(np.concatenate(stores).sum()) + sum(ports) + threads * _scratch(game, programs)
        )

    @staticmethod
    def seconds(game: PokerGame) -> float:
        boards = [(betting, max(deal.counts)) for betting, deal in game.boards()]
        return 1e-9 * sum(
            betting.lines * betting.slots[0] * classes * sequence_nanoseconds(classes)
            for betting, classes in boards
        )

    def factor(self, curvature: Plans) -> None:
        problem = self._problem
        locks = tuple(tree.locks for tree in problem.trees)
        job = self._factoring, (self._system, self._payoff, curvature, locks)
        self._junction.fill(0.0)  # this process may have none of a parent's subgames
        problem.pool.up(factor.factor, job, join=lambda: problem.pool.processes.add(self._junction))

    def solve(self, vectors: Plans) -> None:
        problem = self._problem
        job = self._solving, (self._system, self._payoff, problem.trees, vectors)
        problem.pool.up(substitute.solve_up, job, join=problem.join)
        vectors[0][0] = vectors[1][0] = 0.0
        problem.pool.down(substitute.solve_down, job)


def sequence_nanoseconds(classes: float) -> float:
    """An iteration's time on two cores, for each of player 1's sequences on a board of so many classes."""
    return sum(cost * classes**power for power, cost in enumerate(SEQUENCE_COST))


def _programs(game: PokerGame) -> list[Program]:
    first_leaves = starts([len(betting.leaves) for betting in game.rounds]).tolist()
    return [
        round_program(betting, first_leaves[stage], game.locking.decisions(stage))
        for stage, betting in enumerate(game.rounds)
    ]


def _chunks(lines: Any) -> Any:
    return -(-lines // WIDTH)


def _span(betting: Round) -> int:
    """The number of betting lines into the next round, rounded up to whole SIMD registers."""
    return WIDTH * _chunks(betting.lines * len(betting.exits))


def _side(game: PokerGame) -> int:
    """The row length of the workspace matrices. It is odd, so that a column avoids cache conflicts."""
    return game.most_classes | 1


def _scratch(game: PokerGame, programs: list[Program]) -> int:
    frames = 1 + max(int(root["frame"].max()) for program in programs for root in program)
    side, lines = _side(game), max(betting.lines for betting in game.rounds)
    return max(factor.scratch_size(side, frames), substitute.scratch_size(side, lines))


def _sizes(game: PokerGame, programs: list[Program]) -> tuple[list[Ints], list[int]]:
    """For each board, the factor's size in registers by betting root, and the size of its ports.

    A board's ports are where the matrices of the boards that follow it are summed.
    """
    merges = [
        np.array([np.bincount(2 * root["kind"] + root["player"], minlength=2 * KINDS) for root in program])
        for program in programs
    ]
    stores, ports = [np.zeros(1, np.int64)], [0]
    for betting, deal in game.boards():
        first, second = counts = deal.counts
        kept = [
            riccati.kept_registers(kind, counts[p], counts[1 - p]) for kind in range(KINDS) for p in (0, 1)
        ]
        stores.append(merges[deal.stage] @ kept * _chunks(betting.lines))
        ports.append((first**2 + second**2 + first * second) * _span(betting))
    return stores, ports


def _tasks(game: PokerGame, steps: list[Ints], stores: list[Ints]) -> tuple[Records, Floats, list[int]]:
    """The factorisation's tasks, the registers that each keeps, and where each round's tasks begin."""
    numbers: dict[Deal | None, int] = {deal: number for number, (_, deal) in enumerate(game.boards(), 1)}
    tasks, work, levels = [], [], [0]
    for betting, deals, edges in zip(game.rounds, game.deals.rounds, steps, strict=True):
        chunks = _chunks(betting.lines)
        for parent, family in itertools.groupby(deals, lambda deal: deal.parent):
            boards = [numbers[deal] for deal in family]
            registers = np.sum([stores[board] for board in boards], axis=0)
            for root, chunk in itertools.product(range(len(betting.roots)), range(chunks)):
                tasks.append(
                    (numbers.get(parent, 0), boards[0], boards[-1] + 1, root, *edges[root : root + 2], chunk)
                )
                work.append(registers[root] / chunks)
        levels.append(len(tasks))
    return np.array(tasks, TASK), np.array(work), levels
