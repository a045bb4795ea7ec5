import sys

import psutil
import pytest

from solver.bench.running import limits, supervisor
from solver.bench.running.supervisor import supervise
from solver.bench.runs import RunSpec

# A stand-in for the worker, which has told of one certificate.
PRELUDE = """
import json, os, sys, time
row = json.loads(open(sys.argv[1]).readline())
row.update(status="solving", history=[dict(iteration=1, seconds=0.01, lower=0, upper=0.5)])
print(json.dumps(row), file=open(sys.argv[1], "a"), flush=True)
"""


@pytest.fixture
def worker(monkeypatch):
    return lambda code: monkeypatch.setattr(supervisor, "WORKER", (sys.executable, "-c", PRELUDE + code))


def test_a_real_run_is_measured_without_the_parents_memory():
    ballast = b"x" * 600_000_000
    row = supervise(RunSpec("kuhn", "dcfr", gap=1e-3))
    assert (row.status, row.sequences) == ("converged", 13)
    assert row.history[-1].lower <= -1 / 18 <= row.history[-1].upper
    assert 20e6 < row.peak_bytes < len(ballast)
    assert min(row.seconds, row.build_seconds, row.compile_seconds) > 0


def test_a_refusal_is_a_row():
    row = supervise(RunSpec("rhode-island", "clarabel", memory_limit=2_000_000_000))
    assert row.status == "refused"
    assert "the memory limit is 2 GB" in row.note


def test_a_step_that_never_ends_is_stopped_and_keeps_its_history(worker, monkeypatch):
    worker("time.sleep(600)")
    monkeypatch.setattr(limits, "GRACE_SECONDS", 0)
    row = supervise(RunSpec("kuhn", "ipm", time_limit=0.1))
    assert (row.status, row.seconds, row.gap) == ("time_limit", 0.1, 0.5)
    assert not psutil.Process().children()


def test_a_run_is_stopped_at_its_memory_cap(worker):
    worker("held = b'x' * 200_000_000; time.sleep(600)")
    row = supervise(RunSpec("kuhn", "ipm", memory_limit=100_000_000))
    assert row.status == "memory_limit"
    assert row.peak_bytes > 100_000_000


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("raise OSError('no /home/ada/lib/x.so')", "Ended with exit code 1. OSError: no x.so"),
        ("open(sys.argv[1], 'a').write('{\"half'); os.kill(os.getpid(), 9)", "Ended by signal 9."),
    ],
)
def test_a_crash_is_a_row_that_names_no_folder(worker, code, note):
    worker(code)
    row = supervise(RunSpec("kuhn", "ipm"))
    assert (row.status, row.note, row.gap) == ("failed", note, 0.5)


def test_ctrl_c_leaves_no_process_behind(worker, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    worker("time.sleep(600)")
    monkeypatch.setattr(supervisor, "_resident_bytes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        supervise(RunSpec("kuhn", "ipm"))
    assert not psutil.Process().children()
