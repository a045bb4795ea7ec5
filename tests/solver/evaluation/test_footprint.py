"""The estimate of a solve's memory, against the peak that the operating system saw."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import solver
from abstractions import load
from solver.parallel.machine import INTERPRETER_BYTES

TINY = "rhode-island:ranks=3,cap=1"

# Solves a tiny game and then the real one. VmHWM is the peak, which unlike ru_maxrss is not inherited.
PROGRAM = """
import re, sys
import abstractions, solver
for name in sys.argv[2:]:
    seen = []
    solver.solve(abstractions.load(name), sys.argv[1], max_iterations=2, threads=2, progress=seen.append)
    peak = re.search(r"VmHWM:\\s*(\\d+) kB", open("/proc/self/status").read())[1]
    print([seen[0].choice.memory, 1024 * int(peak)])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(("method", "ranks"), [("ipm", 7), ("dcfr", 10), ("egt", 9)])
def test_the_estimate_covers_the_peak_and_is_not_far_above_it(method, ranks):
    solver.solve(load(TINY), method, max_iterations=2)  # so that the other process has nothing to compile
    command = [sys.executable, "-c", PROGRAM, method, TINY, f"rhode-island:ranks={ranks}"]
    lines = subprocess.check_output(command, cwd=Path(__file__).parents[3]).splitlines()
    (_, base), (estimate, peak) = map(json.loads, lines)
    assert peak <= estimate
    # The allowance for the interpreter must not hide an error in the part that grows with the game.
    assert 0.9 < (estimate - INTERPRETER_BYTES) / (peak - base) < 1.5
