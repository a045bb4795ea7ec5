"""What a batch shows while it runs: a line for each board, and on a terminal a live bar below them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table

from solver.cli.display import output
from solver.cli.display.compiling import compile_notice
from solver.driver.loop import Progress
from solver.driver.watch import Stopwatch, stopwatch
from solver.studies.batch.flops import DISTINCT
from solver.studies.batch.solving import Batch, Watcher


class _Display(Watcher):
    """The leader's display. It finds the boards that other MPI processes have solved in the folder."""

    def __init__(self, batch: Batch, watch: Stopwatch) -> None:
        self._batch, self._waiting = batch, dict.fromkeys(batch.pending)
        self._watch, self._board, self._state = watch, "", ""
        self._spinner, self.console = Spinner("dots", style="green"), output.console(stderr=True)

    def say(self, message: str) -> None:
        self.console.print(output.printable(message, "\n"), soft_wrap=True)

    def starting(self, board: str) -> None:
        self._board = self._state = board

    def solving(self, progress: Progress) -> None:
        if progress.history:
            last = progress.history[-1]
            self._state = f"{self._board}: gap {last.gap:.2e} at iteration {last.iteration}"

    def ended(self, board: str, failure: str | None) -> None:
        if failure:
            del self._waiting[board]
            self.say(f"{board} failed: {failure}")
        self.show_solved()

    def show_solved(self) -> None:
        batch = self._batch
        for board in [each for each in self._waiting if batch.folder.is_solved(each, batch.keep_strategies)]:
            if summary := batch.folder.summary(board, batch.manifest):
                del self._waiting[board]
                result, count = summary.result, f"{self._done():,} of {len(batch.boards):,}"
                self.say(
                    f"{board} ({count}): {result['status']}, exploitability {result['exploitability']:.3g} "
                    f"chips, {output.duration(result['seconds'])}{self._forecast()}"
                )

    def __rich__(self) -> Table:
        row, total = Table.grid(padding=(0, 1)), len(self._batch.boards)
        bar = ProgressBar(total, self._done(), width=24)
        row.add_row(self._spinner, bar, f"{self._done():,} of {total:,}", self._state)
        return row

    def _done(self) -> int:
        return len(self._batch.boards) - len(self._waiting)

    def _forecast(self) -> str:
        pace = self._watch.seconds / (len(self._batch.pending) - len(self._waiting))
        left = float(f"{pace * len(self._waiting):.2g}")
        return f"; about {output.duration(left)} left" if left >= 1 else ""


class _Follower(Watcher):
    """Any other MPI process. Its usual output is discarded, but a failure must not wait for the end."""

    def ended(self, board: str, failure: str | None) -> None:
        if failure and sys.__stderr__:
            sys.__stderr__.write(f"{board} failed: {output.printable(failure)}\n")
            sys.__stderr__.flush()


@contextmanager
def batch_display(batch: Batch) -> Iterator[Watcher]:
    if not batch.processes.leads:
        yield _Follower()
        return
    with stopwatch() as watch:  # which leaves compiling out of the forecast
        display = _Display(batch, watch)
        display.say(_plan(batch))
        bar = Live(display, console=display.console, transient=True)
        with compile_notice(display.say), bar if display.console.is_interactive else nullcontext():
            yield display
            display.show_solved()


def _plan(batch: Batch) -> str:
    listed, pending, processes = len(batch.boards), len(batch.pending), batch.processes.size
    if not pending:
        return f"Every board is solved already in {batch.folder.path}."
    text = f"Solving {batch.manifest.name} on {pending:,} board{'s' * (pending != 1)}"
    text += f", over {processes} MPI processes." if processes > 1 else "."
    if pending < listed:
        text += f" Earlier runs solved {listed - pending:,} more."
    if batch.manifest.every_flop and listed > DISTINCT:
        text += f" The ranges or locks tell suits apart, so {listed:,} flops differ, and not {DISTINCT:,}."
    return text
