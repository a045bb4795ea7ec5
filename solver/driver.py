"""The one loop that runs every method: certificates, limits, best so far, history and interrupts."""

import dataclasses
import math
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from abstractions import Game, InputError
from abstractions.game import require_game
from solver.certificate import Incumbents, resolution
from solver.choice import Choice, choose
from solver.conditioning import is_lopsided, purified, stand_ins
from solver.evaluation import certify
from solver.machine import parse_bytes
from solver.methods import options_of
from solver.methods.base import Method, Stalled, State
from solver.problem import Problem
from solver.result import Point, Result, Status
from solver.settings import Settings, amount
from solver.shards import Shards
from solver.strategy.strategy import Strategy
from solver.watch import Interrupt, Stopwatch, deferred_interrupt, stopwatch


class Progress(NamedTuple):
    """Sent once before the solve, with an empty history, and then after every certificate."""

    choice: Choice
    history: Sequence[Point]


def solve(
    game: Game,
    method: str | Method = "auto",
    *,
    gap: float | str | None = None,
    exploitability: float | str | None = None,
    max_iterations: int | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    memory_limit: int | str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """Solves a game to a certified `gap` (or `exploitability`, which is half of it), in the game's units.

    In poker either may be a share of the starting pot, such as `"0.1%"`.
    Under a lossy abstraction that is the gap within it, and the result's figures are the real game's.

    A limit, a stall or Ctrl-C ends the solve early. The result then holds the best strategies so far, and its
    `status` says why. Bad arguments, and a solve that would not fit in memory, raise `InputError`.
    """
    require_game(game)
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of one argument, not {progress!r}.")
    gap, exploitability = amount("gap", gap, game), amount("exploitability", exploitability, game)
    if gap is not None and exploitability is not None:
        raise InputError("Give a gap or an exploitability, not both: the gap is twice the exploitability.")
    limit = parse_bytes(memory_limit) if isinstance(memory_limit, str) else memory_limit
    settings = Settings(
        2 * exploitability if exploitability else gap, max_iterations, time_limit, threads, limit
    )
    choice = choose(game, method, settings)
    report = progress or (lambda _: None)
    report(Progress(choice, ()))
    choice.method.prepare()

    with Shards(settings.thread_count) as shards, deferred_interrupt() as interrupt:
        began = time.perf_counter()
        problem = Problem(game, shards)
        building = time.perf_counter() - began
        with stopwatch() as watch:
            run = _Run(problem, choice, settings, watch, report)
            status = run.solve(interrupt)
            certificate, seconds = run.incumbents.certificate(), watch.seconds
        strategy = Strategy.from_weights(game, run.incumbents.plans)
        real = certify(Problem(game.real, shards), strategy) if game.lossy else certificate
        result = Result(
            **dataclasses.asdict(real),
            judged=game,
            game=game.name,
            abstraction=game.abstraction,
            abstract_gap=certificate.gap if game.lossy else None,
            method=choice.method.name,
            status=status,
            target=choice.target,
            reason=choice.reason,
            iterations=run.iteration,
            seconds=seconds,
            build_seconds=game.seconds + building,
            compile_seconds=watch.compiling,
            history=tuple(run.history),
            strategy=strategy,
        )
    result.strategy.record.update(
        result=result.summary(),
        settings={
            **dataclasses.asdict(settings),
            "abstraction": game.abstraction,
            "method": options_of(choice.method),
        },
        history=[point._asdict() for point in result.history],
    )
    return result


class _Run:
    def __init__(
        self,
        problem: Problem,
        choice: Choice,
        settings: Settings,
        watch: Stopwatch,
        report: Callable[[Progress], None],
    ) -> None:
        self.iteration, self._problem = 0, problem
        self.incumbents = Incumbents(problem)
        self.history: list[Point] = []
        self._choice, self._settings, self._watch, self._report = choice, settings, watch, report
        self._resolution = resolution(problem.game)
        self._lopsided = is_lopsided(problem.game)
        self._last_gain = Point(0, 0.0, -math.inf, math.inf)

    def solve(self, interrupt: Interrupt) -> Status:
        """Runs the method on the game's stand-ins, for as long as it stalls."""
        problem, settings = self._problem, self._settings
        for game, scale in stand_ins(problem.game):
            working = problem if game is problem.game else Problem(game, problem.shards)
            gap = min(max(self._choice.target / scale, sys.float_info.min), sys.float_info.max)
            left = settings.time_limit and max(settings.time_limit - self._watch.seconds, 1e-3)
            given = dataclasses.replace(settings, gap=gap, time_limit=left)
            start = partial(self._choice.method.start, working, given)
            self._last_gain = self._last_gain._replace(iteration=self.iteration + _descent(game))
            if (status := self._iterate(interrupt.breakable(start), interrupt)) != "stalled":
                break
        return status

    def _iterate(self, state: State, interrupt: Interrupt) -> Status:
        due, stop = 0, self._limit(interrupt)
        while True:
            if (stop or self.iteration >= due) and (status := self._certify(state) or stop):
                return status
            if self.iteration >= due:
                due = self.iteration + self._choice.method.interval(self.iteration)
            try:
                interrupt.breakable(state.step)
                self.iteration += 1
                stop = self._limit(interrupt)
            except Stalled:
                stop = "stalled"
            except KeyboardInterrupt:  # whatever the step left half done still normalises to a strategy
                stop = "interrupted"

    def _limit(self, interrupt: Interrupt) -> Status | None:
        settings = self._settings
        if interrupt.pressed:
            return "interrupted"
        if settings.max_iterations is not None and self.iteration >= settings.max_iterations:
            return "iteration_limit"
        if settings.time_limit is not None and self._watch.seconds >= settings.time_limit:
            return "time_limit"
        return None

    def _certify(self, state: State) -> Status | None:
        self.incumbents.offer(state.plans())
        if self._lopsided:
            self.incumbents.offer(purified(state.plans()))
        point = Point(self.iteration, self._watch.seconds, self.incumbents.lower, self.incumbents.upper)
        if self.history and self.history[-1].iteration == point.iteration:
            self.history.pop()
        self.history.append(point)
        self._report(Progress(self._choice, self.history))

        target = self._choice.target
        rounding = self._resolution if target >= self._resolution else self.incumbents.rounding()
        reachable = target >= rounding
        if point.gap <= max(target, rounding):
            return "converged" if reachable else "stalled"
        # Toward a target that can never be certified, a method may go on only while it is quick.
        if point.gap < (0.99 if reachable else 0.5) * self._last_gain.gap:
            self._last_gain = point._replace(iteration=max(point.iteration, self._last_gain.iteration))
        patience = self._choice.method.patience(self._last_gain.iteration if reachable else 0)
        return "stalled" if point.iteration - self._last_gain.iteration >= patience else None


def _descent(game: Game) -> int:
    """The iterations in which a method may show no gain, as it comes down from huge payoffs to usual ones."""
    return round(2 * (math.log(game.stakes) - math.log(game.unit))) if is_lopsided(game) else 0
