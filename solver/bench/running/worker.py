"""The process of one run: `python -m solver.bench.running.worker JOURNAL`."""

import importlib
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numba.core import event

import abstractions
from abstractions import Game, InputError
from abstractions.poker.game import PokerGame
from solver.bench.entrants import entrant
from solver.bench.peers.base import Peer
from solver.bench.peers.judge import judge
from solver.bench.running.journal import Journal
from solver.bench.running.repeats import median, repeats
from solver.bench.runs import COMPILED, SOLVING, Row, Run
from solver.bench.suites import games
from solver.driver.choice import choose
from solver.driver.result import Point
from solver.driver.solving import solve
from solver.evaluation.certificate import BestPlans
from solver.methods.base import Method
from solver.parallel.threads import ThreadPool
from solver.problem import Problem

JOURNAL_SECONDS = 0.5  # between entries, so that writing them costs a solve nothing
WARM_UP_ITERATIONS = 3

Progress = Callable[[Sequence[Point]], None]
Attempt = Callable[[Run, Progress], Row]  # one solve from a cold start


class Worker:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._row, self._written = journal, journal.latest(), time.perf_counter()

    def work(self) -> None:
        try:
            self._measure(self._row.run)
        except InputError as error:
            self._write(status="refused", note=str(error))
        except MemoryError:
            self._write(status="memory_limit", note="The memory ran out.")

    def _measure(self, run: Run) -> None:
        who, first_try, began = entrant(run), self._row.compile_seconds is None, time.perf_counter()
        with event.install_recorder("numba:compile") as compiled:
            _warm_up(who, _small_game(self._row))
        if first_try:
            self._write(compile_seconds=time.perf_counter() - began)
            if compiled.buffer:  # the compiler's memory would count as the method's, so begin anew
                self._write(status=COMPILED)
                return
        began = time.perf_counter()
        attempt = _prepare(who, run)
        self._write(build_seconds=time.perf_counter() - began)

        self._write(status=SOLVING)
        rows = [attempt(run, self._progress)]
        for repeat in repeats(rows[0]):
            self._write(history=rows[0].history)
            rows.append(attempt(repeat, lambda _: None))
        row = median(rows)
        self._write(status=row.status, seconds=row.seconds, history=row.history, repeats=row.repeats)

    def _progress(self, history: Sequence[Point]) -> None:
        if time.perf_counter() - self._written >= JOURNAL_SECONDS:
            self._write(history=tuple(history))

    def _write(self, **changes: Any) -> None:
        self._row = replace(self._row, **changes, peak_bytes=peak_bytes())
        self._journal.append(self._row)
        self._written = time.perf_counter()


def _small_game(row: Row) -> Game:
    """One that needs the same kernels as the row's."""
    if row.pot is not None:
        return PokerGame(replace(games.FULL_RANGE, cap=1))
    return abstractions.load(np.diag(np.arange(1, 9)) if row.ranks is None else "leduc")


def _warm_up(who: Method | Peer, game: Game) -> None:
    """Compiles or loads the kernels, and imports what a method imports late."""
    if isinstance(who, Peer):
        importlib.import_module(who.module)
        problem = Problem(game, ThreadPool(1))
        BestPlans(problem).offer((problem.uniform(0), problem.uniform(1)))
    else:
        solve(game, who, max_iterations=WARM_UP_ITERATIONS)


def _prepare(who: Method | Peer, run: Run) -> Attempt:
    """Builds the game's tables, and a peer's own form of the game."""
    if isinstance(who, Peer):
        game = games.load(run.game, who.abstraction)
        who.prepare(game, run)
        problem = Problem(game, ThreadPool(1))
        return lambda run, progress: judge(who, problem, run, progress)

    game = games.load(run.game)
    choose(game, who, run.settings)  # refuses a game that is too large before it is built
    Problem(game, ThreadPool(1))

    def attempt(run: Run, progress: Progress) -> Row:
        result = solve(game, who, **asdict(run.settings), progress=lambda news: progress(news.history))
        return Row(run, result.status, seconds=result.seconds, history=result.history)

    return attempt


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
    Worker(Journal(Path(sys.argv[1]))).work()
