"""Runs an outside program on a hold'em spot, and turns whatever happens to it into a measurement."""

import json
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import psutil

from abstractions import Spot
from solver.bench.running import protocol
from solver.bench.running.limits import Limits, failure_note
from solver.bench.runs import PREPARING, SOLVING, Measurement, RunSpec
from solver.parallel.machine import format_bytes

POLL_SECONDS = 0.1
MOST_OUTPUT = 10_000_000  # bytes, on stdout and stderr together


def run_program(program: str, spot: Spot, run: RunSpec) -> Measurement:
    """Runs `program JOB.json`, without a shell. No process that it was seen to start outlives the call."""
    job, measurement = protocol.job(spot, run), Measurement(run, PREPARING, pot=spot.pot)
    with tempfile.TemporaryDirectory(prefix="saddle-") as folder:
        path, output, log = (Path(folder, name) for name in ("job.json", "output", "log"))
        path.write_text(json.dumps(job), encoding="utf-8")
        with output.open("wb") as stdout, log.open("wb") as stderr, output.open("rb") as lines:
            try:
                process = subprocess.Popen(
                    [program, path],
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    start_new_session=True,
                )
            except OSError as error:
                return replace(measurement, status="failed", note=f"It could not start: {error.strerror}.")
            with process:
                watcher = _Watcher(process, lines, log, len(job["decisions"]))
                try:
                    return watcher.watch(measurement)
                finally:
                    watcher.kill()


class _Watcher:
    """Reads a program's output as it comes, and samples the memory of its processes."""

    def __init__(
        self, process: "subprocess.Popen[bytes]", lines: BinaryIO, log: Path, decisions: int
    ) -> None:
        self._process, self._lines, self._log, self._decisions = process, lines, log, decisions
        self._root = psutil.Process(process.pid)
        self._processes = {self._root}
        self._partial_line = b""

    def watch(self, measurement: Measurement) -> Measurement:
        """Waits until the program ends, breaks the protocol or passes a cap."""
        limits, since = Limits(measurement.run.memory_limit), time.monotonic()
        try:
            while True:
                peak = max(measurement.peak_bytes or 0, self._resident_bytes())
                measurement = replace(measurement, peak_bytes=peak or None)
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(POLL_SECONDS)
                code = self._process.poll()
                for line in self._new_lines(ended=code == 0):
                    measurement = protocol.after_line(measurement, line, self._decisions)
                    if measurement.status == PREPARING:
                        measurement, since = replace(measurement, status=SOLVING), time.monotonic()
                if code == 0:
                    return replace(measurement, status=protocol.final_status(measurement))
                if code is not None:
                    return replace(measurement, status="failed", note=failure_note(self._log, code))
                if stopped := limits.passed(measurement, time.monotonic() - since):
                    return stopped
        except protocol.ProtocolError as error:
            return replace(measurement, status="failed", note=str(error))

    def kill(self) -> None:
        for process in self._processes:
            with suppress(psutil.Error):
                process.kill()

    def _resident_bytes(self) -> int:
        """The sum over the program and its descendants, since it may be a script that starts the solver."""
        total = 0
        with suppress(psutil.Error):
            self._processes.update(self._root.children(recursive=True))
        for process in self._processes:
            with suppress(psutil.Error):  # it has ended
                total += process.memory_info().rss
        return total

    def _new_lines(self, ended: bool) -> list[bytes]:
        """The lines that are not blank, since the last call. One without a newline counts only at the end."""
        text = self._partial_line + self._lines.read(MOST_OUTPUT + 1) + b"\n" * ended
        if self._lines.tell() + self._log.stat().st_size > MOST_OUTPUT:
            raise protocol.ProtocolError(f"It printed more than {format_bytes(MOST_OUTPUT)}.")
        *lines, self._partial_line = text.split(b"\n")
        return [line for line in lines if line.strip()]
