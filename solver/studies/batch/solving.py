"""Solves the boards of a batch that are not yet solved. Each MPI process takes whole boards."""

import dataclasses
import gc
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from abstractions import InputError, Spot
from solver.driver.loop import Progress
from solver.driver.solving import solve
from solver.errors import InternalError
from solver.parallel.machine import memory_budget
from solver.parallel.processes import ALONE, Processes
from solver.studies.batch.folder import Folder, Manifest
from solver.studies.batch.plan import Options, plan, update_manifest
from solver.studies.batch.spots import on_board
from solver.studies.batch.summaries import summarise

LARGE_BOARD_SECONDS = 2  # a quicker board holds little memory, and a full collection would slow it by much


class Watcher:
    """Is told what this process does. These methods do nothing."""

    def starting(self, board: str) -> None: ...

    def solving(self, progress: Progress) -> None: ...

    def ended(self, board: str, failure: str | None) -> None: ...


@dataclass(frozen=True)
class BatchOutcome:
    """How a run ended in all processes together. `failures` has a message for each board that failed."""

    failures: dict[str, str]
    interrupted: bool


@dataclass(frozen=True)
class Batch:
    """One run of a batch. `boards` are those asked for, and `pending` those of them that it has to solve."""

    spot: Spot
    options: Options
    folder: Folder
    manifest: Manifest
    boards: list[str]
    pending: list[str]
    keep_strategies: bool
    processes: Processes

    def run(self, watcher: Watcher) -> BatchOutcome:
        """Solves this process's share of `pending`, and waits for the others."""
        failures, interrupted, processes = {}, False, self.processes
        try:
            for board in self.pending[processes.rank :: processes.size]:
                watcher.starting(board)
                began = time.perf_counter()
                if failure := self._attempt(board, watcher.solving):
                    failures[board] = failure
                if time.perf_counter() - began > LARGE_BOARD_SECONDS:
                    gc.collect()  # the next board needs any room that reference cycles hold
                watcher.ended(board, failure)
        except KeyboardInterrupt:
            interrupted = True
        outcomes = processes.gather_all((failures, interrupted))
        failures = {board: message for each, _ in outcomes for board, message in each.items()}
        ordered = {board: failures[board] for board in self.pending if board in failures}
        return BatchOutcome(ordered, any(stopped for _, stopped in outcomes))

    def _attempt(self, board: str, progress: Callable[[Progress], None]) -> str | None:
        """Solves and saves one board, or returns why it could not. A file that cannot be written raises."""
        options = self.options
        try:
            spot, idle_locks = on_board(self.spot, board)
            result = solve(options.game(spot, self.manifest.name), progress=progress, **options.keywords())
            if result.status == "interrupted":  # a later run must not take it for solved
                raise KeyboardInterrupt
            summary = summarise(result, idle_locks, options.threads)
        except (InputError, InternalError, MemoryError) as error:
            return str(error) or "The memory ran out."
        if self.keep_strategies:
            self.folder.save_strategy(board, result.strategy)
        self.folder.save_summary(board, self.manifest, summary)
        return None


@contextmanager
def open_batch(
    path: str, boards: str, out: str, options: Options, keep_strategies: bool, processes: Processes = ALONE
) -> Iterator[Batch]:
    """Checks everything that does not depend on a board, and holds the folder until the block ends."""
    folder, listed, pending = Folder(out), [], []
    with ExitStack() as stack:
        with processes.sharing_errors():
            spot, asked = plan(path, boards, options)
        with processes.sharing_errors():
            if processes.leads:
                stack.enter_context(folder.exclusive())
                listed = update_manifest(folder, asked)
                pending = [board for board in listed if not folder.is_solved(board, keep_strategies)]
        listed, pending = processes.gather_all((listed, pending))[0]
        with processes.sharing_errors():
            if not folder.has_manifest() or (manifest := folder.manifest()).digest != asked.digest:
                raise InputError(
                    f"MPI process {processes.rank} finds another spot or another {out} than the first does. "
                    "Put both on a file system that all the machines share."
                )
        options = _own_share(options, processes, len(pending))
        yield Batch(spot, options, folder, manifest, listed, pending, keep_strategies, processes)


def _own_share(options: Options, processes: Processes, boards: int) -> Options:
    """Divides a machine's cores, and its memory or the limit on it, among its processes."""
    if processes.size == 1:
        return options
    busy = max(processes.machine_total(processes.rank < boards), 1)
    memory = memory_budget(options.memory_limit, busy)[0] // busy
    return dataclasses.replace(options, threads=options.threads or processes.cores(), memory_limit=memory)
