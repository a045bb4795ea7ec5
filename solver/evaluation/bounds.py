"""The certificate of any strategy."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from abstractions import Game
from abstractions.support.arrays import Floats
from solver.evaluation.certificate import BestPlans, Certificate
from solver.evaluation.footprint import game_bytes
from solver.parallel.machine import INTERPRETER_BYTES, require_memory
from solver.parallel.threads import ThreadPool
from solver.problem import Problem
from solver.settings import Settings
from solver.strategy.strategy import Strategy, require_strategy

VECTORS = BestPlans.VECTORS + 1.5  # at the peak: the certificate's, the weights, and working space


def evaluate(strategy: Strategy, *, threads: int | None = None) -> Certificate:
    """The value and the bounds of a strategy in the real game, by exact best responses."""
    require_strategy("strategy", strategy)
    with judging(strategy.game(), [strategy], VECTORS, threads) as problem:
        return certify(problem, strategy)


def certify(problem: Problem, strategy: Strategy) -> Certificate:
    """The strategy's certificate. The problem's game must be lossless, and able to express it."""
    incumbents = BestPlans(problem)
    incumbents.offer((strategy.weights_in(problem.game, 0), strategy.weights_in(problem.game, 1)))
    return incumbents.certificate()


def plan_of(problem: Problem, strategy: Strategy, player: int) -> Floats:
    """The realisation plan of one player's strategy, over the sequences of the problem's game."""
    return problem.normalise(player, strategy.weights_in(problem.game, player))


@contextmanager
def judging(
    game: Game, strategies: Sequence[Strategy], vectors: float, threads: int | None
) -> Iterator[Problem]:
    """Yields a `Problem` of `game` with its own threads, once `require_room` has passed."""
    require_room(game, strategies, vectors)
    with ThreadPool(Settings(threads=threads).thread_count) as pool:
        yield Problem(game, pool)


def require_room(game: Game, strategies: Sequence[Strategy], vectors: float) -> None:
    """Refuses unless the game, the strategies and so many `vectors` over all sequences fit in memory."""
    needed = INTERPRETER_BYTES + game_bytes(game, vectors) + sum(each.nbytes for each in strategies)
    require_memory(f"Evaluating a strategy of {game.name}", needed, None, "Use a larger machine.")
