"""Carries out a plan in a folder, continuing from the results that are there."""

from dataclasses import replace
from pathlib import Path

from abstractions import InputError
from solver.bench.entrants import entrant
from solver.bench.environment import environment
from solver.bench.ledger import FILE, Ledger
from solver.bench.peers.base import Peer
from solver.bench.plan import Plan
from solver.bench.running.supervisor import supervise
from solver.bench.runs import Row, Run
from solver.bench.suites import games

LEAST_SECONDS = 1.0  # that a run with a margin gets


class Benchmark:
    def __init__(self, plan: Plan, folder: Path, fresh: bool = False) -> None:
        make_folder(folder)
        self._arguments = plan.suite.arguments
        suite, here, resuming = plan.suite, environment(), (folder / FILE).exists() and not fresh
        self.folder, self.ledger = folder, Ledger.load(folder) if resuming else Ledger(suite.name, here)
        self.ledger.require_same_settings(suite.name, suite.runs)
        self.pending = [run for run in suite.runs if self._is_due(run)]
        if self.pending:
            self.ledger.adopt(here)
        self.ledger.rows += plan.recorded
        self.ledger.save(folder)

    def make(self, run: Run) -> Row:
        """Makes one run, and saves its row."""
        given = replace(run, game=self._loaded_as(run), time_limit=self._time_limit(run))
        row = replace(supervise(given), run=run)
        self.ledger.record(row)
        self.ledger.save(self.folder)
        return row

    def _is_due(self, run: Run) -> bool:
        """A run is made once, unless its peer was missing and has been installed since."""
        row, who = self.ledger.find(run.game, run.method), entrant(run)
        if row and row.status == "missing" and isinstance(who, Peer):
            return who.obstacle(games.load(self._loaded_as(run))) is None
        return row is None

    def _loaded_as(self, run: Run) -> str:
        return self._arguments.get(run.game, run.game)

    def _time_limit(self, run: Run) -> float:
        leader = self.ledger.find(run.game, "ipm")
        if run.margin and leader and (seconds := leader.time_to(run.gap)):
            return min(run.time_limit, max(run.margin * seconds, LEAST_SECONDS))
        return run.time_limit


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else str(error.strerror).lower()
        raise InputError(f"Cannot make the folder {folder}: {cause}. Choose another --out.") from None
