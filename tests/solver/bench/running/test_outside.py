import time
from pathlib import Path

import psutil
import pytest

from abstractions import Spot
from solver.bench.running import limits, outside
from solver.bench.runs import RunSpec, Uncertified

SPOT = Spot("Ks9h5h2c3d", 100, 100, ["AA,JJ", "QQ"], ["all-in"], [])


def run(path, **settings):
    return outside.run_program(path, SPOT, RunSpec("spot", "rival", gap=0.2, outside=True, **settings))


def test_a_programs_figures_are_kept_apart_from_certified_ones(program):
    code = """
sys.stdout.buffer.write(b'\\xef\\xbb\\xbf{"build_seconds": 0.5, "remark": []}\\r\\n\\r\\n')
begin()
print("chatter", file=sys.stderr)
say(iteration=10, seconds=1, exploitability=3)
say(iteration=20, seconds=2, exploitability=job["exploitability"], precision="single")
sys.stdout.write('{"ev": 61.5}')
"""
    made = run(program(code))
    assert (made.status, made.seconds, made.build_seconds, made.precision) == ("converged", 2, 0.5, "single")
    assert made.uncertified == Uncertified("abc123", 4, 20, 0.1, 61.5)
    assert (made.gap, made.history) == (None, ())


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("raise OSError('no /home/ada/lib/x.so')", "Ended with exit code 1. OSError: no x.so"),
        ("begin(); say(iteration=1, seconds=1, exploitability=0, ev=1); sys.exit(3)", "exit code 3"),
        ("", "without stating its version, decisions"),
        ("print('Solving...', flush=True); time.sleep(600)", "not a JSON object"),
        ("sys.stdout.buffer.write(bytes(range(256)))", "not a JSON object"),
        ("print('[' * 100_000)", "not a JSON object"),
        ("say(decisions=5); time.sleep(600)", "5 decisions, and the job 4"),
        ("print(' ' * 11_000_000, flush=True); time.sleep(600)", "more than 10 MB"),
    ],
)
def test_a_program_that_goes_wrong_is_a_failed_run(program, code, note):
    made = run(program(code))
    assert made.status == "failed"
    assert note in made.note


def test_a_file_that_is_no_program_is_a_failed_run(program):
    path = Path(program(""))
    path.write_bytes(b"\0\1")
    assert run(str(path)).note == "It could not start: Exec format error."


def test_a_program_that_hangs_is_stopped_with_what_it_started(program, monkeypatch):
    monkeypatch.setattr(limits, "GRACE_SECONDS", 0.3)
    made = run(program("say(version=str(os.getpid())); time.sleep(600)"), time_limit=0.1)
    assert (made.status, made.seconds) == ("time_limit", 0.1)
    for _ in range(100):
        try:
            if psutil.Process(int(made.uncertified.version)).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.1)
    pytest.fail("The script's child is still running.")


def test_a_program_that_never_speaks_is_stopped(program, monkeypatch):
    monkeypatch.setattr(limits, "PREPARING_SECONDS", 0.3)
    assert run(program("time.sleep(600)")).note == "Not ready to solve after 0.3 s."


def test_the_memory_of_a_scripts_child_counts(program):
    made = run(program("held = b'x' * 200_000_000; time.sleep(600)"), memory_limit=100_000_000)
    assert made.status == "memory_limit"
    assert 100e6 < made.peak_bytes < 300e6
