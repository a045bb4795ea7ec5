"""The process that makes one run: `python -m solver.bench.running.worker PROGRESS_FILE`."""

import gc
import importlib
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numba.core import event

import abstractions
from abstractions import Game, InputError
from abstractions.poker.game import PokerGame
from solver.bench.peers.base import Peer
from solver.bench.peers.judge import judge
from solver.bench.running.progress import ProgressFile
from solver.bench.running.repeats import median, repeats
from solver.bench.runs import COMPILED, SOLVING, Measurement, RunSpec
from solver.bench.solvers import named_solver
from solver.bench.suites import games, spots
from solver.driver.choice import choose
from solver.driver.result import Point
from solver.driver.solving import solve
from solver.evaluation.certificate import BestPlans
from solver.methods.base import Method
from solver.parallel.threads import ThreadPool
from solver.problem import Problem

PROGRESS_SECONDS = 0.5  # between lines of the progress file, so that writing them costs a solve nothing
WARM_UP_ITERATIONS = 3

Progress = Callable[[Sequence[Point]], None]
Attempt = Callable[[RunSpec, Progress], Measurement]  # one solve from a cold start


class _Compiled(Exception):
    """Kernels were compiled in this process, so the compiler's memory would count as the method's."""


class Worker:
    """Makes the run that the progress file names, and appends to the file what it measures."""

    def __init__(self, progress: ProgressFile) -> None:
        self._file, self._measurement, self._written = progress, progress.latest(), time.perf_counter()
        self._first_try = self._measurement.compile_seconds is None
        self._compilations = event.RecordingListener()

    def work(self) -> None:
        try:
            with event.install_listener("numba:compile", self._compilations):
                self._measure(self._measurement.run)
        except _Compiled:
            self._write(status=COMPILED, history=())
        except InputError as error:
            self._write(status="refused", note=str(error))
        except MemoryError:
            self._write(status="memory_limit", note="The memory ran out.")

    def _measure(self, run: RunSpec) -> None:
        solver, began = named_solver(run), time.perf_counter()
        _warm_up(solver, _small_game(self._measurement), run)
        if self._first_try:
            self._write(compile_seconds=time.perf_counter() - began)
        self._require_no_compiling()

        began = time.perf_counter()
        game = games.load(run.game, solver.abstraction if isinstance(solver, Peer) else "lossless")
        if self._measurement.sequences is None:
            self._write(sequences=max(game.sequences))
        attempt = _prepare(solver, game, run)
        building = time.perf_counter() - began
        self._write(status=SOLVING, build_seconds=building)

        solves = [attempt(run, self._progress)]
        self._require_no_compiling()
        for repeat in repeats(solves[0]):
            self._write(history=solves[0].history)
            gc.collect()  # or the last solve's arrays might add to this one's peak
            solves.append(attempt(repeat, lambda _: None))
        solved = median(solves)
        figures = {name: getattr(solved, name) for name in ("seconds", "history", "repeats", "precision")}
        self._write(status=solved.status, build_seconds=building + (solved.build_seconds or 0), **figures)

    def _progress(self, history: Sequence[Point]) -> None:
        if history and history[-1].iteration:  # a large game may need kernels that the warm-up did not
            self._require_no_compiling()
        if time.perf_counter() - self._written >= PROGRESS_SECONDS:
            self._write(history=tuple(history))

    def _require_no_compiling(self) -> None:
        if self._first_try and self._compilations.buffer:
            raise _Compiled

    def _write(self, **changes: Any) -> None:
        self._measurement = replace(self._measurement, **changes, peak_bytes=peak_bytes())
        self._file.append(self._measurement)
        self._written = time.perf_counter()


def _small_game(measurement: Measurement) -> Game:
    """A small game of the same kind as the one that is measured."""
    if measurement.pot is not None:
        return PokerGame(replace(spots.SPOTS[spots.FULL_RANGE_RIVER](), cap=1))
    return abstractions.load(np.diag(np.arange(1, 9)) if measurement.ranks is None else "leduc")


def _warm_up(solver: Method | Peer, game: Game, run: RunSpec) -> None:
    """Compiles or loads the kernels, and imports what a method imports late."""
    if isinstance(solver, Peer):
        importlib.import_module(solver.module)
        problem = Problem(game, ThreadPool(1))
        BestPlans(problem).offer((problem.uniform(0), problem.uniform(1)))
    else:
        solve(game, solver, max_iterations=WARM_UP_ITERATIONS, **_precision(run))


def _prepare(solver: Method | Peer, game: Game, run: RunSpec) -> Attempt:
    """Builds the game's tables, and a peer's own form of the game. Returns what makes one solve."""
    if isinstance(solver, Peer):
        solver.prepare(game, run)
        problem = Problem(game, ThreadPool(1))
        return lambda run, progress: judge(solver, problem, run, progress)

    if game.dead_money is None:  # a hold'em spot may have no room for the tables of a `Problem`
        choose(game, solver, run.settings)  # refuses a game that is too large before it is built
        Problem(game, ThreadPool(1))

    def attempt(run: RunSpec, progress: Progress) -> Measurement:
        options = run.limits | _precision(run)
        method = solver if run.options else run.name  # a name alone gets the settings that suit the game
        result = solve(game, method, **options, progress=lambda news: progress(news.history))
        return Measurement(
            run,
            result.status,
            seconds=result.seconds,
            build_seconds=result.build_seconds - game.seconds,  # loading the game is timed by the caller
            precision=result.summary().get("precision"),
            history=result.history,
        )

    return attempt


def _precision(run: RunSpec) -> dict[str, Any]:
    """The keyword of `solve` for a run that names a precision."""
    return {"precision": run.precision} if run.precision else {}


def peak_bytes() -> int:
    """The most that this process has held in memory, as the operating system counts it."""
    # Linux's getrusage would count the parent's memory at the fork too.
    status = Path("/proc/self/status")
    if status.exists() and (found := re.search(r"VmHWM:\s*(\d+)", status.read_text())):
        return 1024 * int(found[1])
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _end_with_the_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)  # returns only when the other end is closed
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_supervisor, daemon=True).start()
    Worker(ProgressFile(Path(sys.argv[1]))).work()
