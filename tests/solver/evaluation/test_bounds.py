import tracemalloc

import pytest

import solver
from abstractions import load
from solver import Strategy
from solver.evaluation import bounds
from solver.parallel.machine import INTERPRETER_BYTES
from solver.walk.memory import THREAD_BYTES


def match_uniform(strategy, threads):
    return solver.match(strategy, Strategy.uniform(strategy.game()), threads=threads)


@pytest.mark.parametrize("job", [solver.evaluate, solver.exploit, match_uniform])
def test_the_estimate_covers_the_traced_peak_closely(monkeypatch, job):
    estimates, game = [], load("rhode-island:ranks=5")
    monkeypatch.setattr(bounds, "require_memory", lambda _, needed, *__: estimates.append(needed))
    job(Strategy.uniform(load("kuhn")), threads=1)  # loads the kernels
    tracemalloc.start()
    job(Strategy.uniform(game), threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= estimates[-1] - INTERPRETER_BYTES <= 1.25 * peak + THREAD_BYTES  # a stack is not traced
