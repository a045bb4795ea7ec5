"""Makes one run in a process of its own, and turns whatever happens to it into a row."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from solver.bench.entrants import entrant
from solver.bench.peers.base import Peer
from solver.bench.running.journal import Journal
from solver.bench.runs import COMPILED, PREPARING, SOLVING, Row, Run
from solver.bench.suites import games
from solver.parallel.machine import format_bytes, memory_budget

WORKER = (
    sys.executable,
    "-P",
    "-m",
    "solver.bench.running.worker",
)  # -P: import nothing from the current folder
POLL_SECONDS = 0.05
PREPARING_SECONDS = 900  # to compile, or to build a game
GRACE_SHARE, GRACE_SECONDS = 0.1, 2.0  # for a solver to see its time limit by itself


def supervise(run: Run) -> Row:
    game, who = games.load(run.game), entrant(run)
    ranks = getattr(getattr(game, "rules", None), "ranks", None)
    row = Row(run, PREPARING, ranks=ranks, sequences=max(game.sequences), pot=game.dead_money)
    if isinstance(who, Peer) and (obstacle := who.obstacle(game)):
        return replace(row, status=obstacle[0], note=obstacle[1])
    row = _in_a_process(row)
    return _in_a_process(replace(row, status=PREPARING, peak_bytes=None)) if row.status == COMPILED else row


def _in_a_process(row: Row) -> Row:
    with tempfile.TemporaryDirectory(prefix="saddle-") as folder:
        journal, log = Journal(Path(folder, "journal")), Path(folder, "log")
        journal.append(row)
        # In a session of its own, the process does not get the terminal's Ctrl-C.
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                [*WORKER, journal.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
            ) as process,
        ):
            try:
                row = _watch(process, journal)
            finally:
                process.kill()
        if row.status in (PREPARING, SOLVING):
            return replace(row, status="failed", note=_last_words(log, process.returncode))
    return row


def _watch(process: "subprocess.Popen[bytes]", journal: Journal) -> Row:
    """Waits until the process ends or passes a cap. A limit on address space would upset BLAS."""
    row, size, heard, peak = journal.latest(), 0, time.monotonic(), 0
    (budget, phrase), limit = memory_budget(row.run.memory_limit), row.run.time_limit
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(POLL_SECONDS)
        ended = process.poll() is not None
        if (written := journal.size()) != size:
            row, size, heard = journal.latest(), written, time.monotonic()
        peak = max(peak, row.peak_bytes or 0, 0 if ended else _resident_bytes(process.pid))
        row, silence = replace(row, peak_bytes=peak or None), time.monotonic() - heard
        if ended or row.status not in (PREPARING, SOLVING):
            return row
        if peak > budget:
            return replace(row, status="memory_limit", note=f"Stopped at {format_bytes(peak)}: {phrase}.")
        if row.status == SOLVING and silence > (1 + GRACE_SHARE) * limit + GRACE_SECONDS:
            return replace(row, status="time_limit", seconds=limit, note="Stopped within a step.")
        if row.status == PREPARING and silence > PREPARING_SECONDS:
            return replace(row, status="failed", note=f"Not ready to solve after {PREPARING_SECONDS} s.")


def _resident_bytes(pid: int) -> int:
    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:  # it has just ended
        return 0


def _last_words(log: Path, code: int) -> str:
    """The last line of a traceback, without the folders of any path in it."""
    lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    words = re.sub(r"(?:[A-Za-z]:)?(?:[\\/][^\s\\/'\"]+)+[\\/]", "", lines[-1])[:300] if lines else ""
    ending = f"Ended by signal {-code}." if code < 0 else f"Ended with exit code {code}."
    return f"{ending} {words}".strip()
