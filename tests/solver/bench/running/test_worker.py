from types import SimpleNamespace

import pytest
from numba.core import event

from solver.bench.running import worker
from solver.bench.running.progress import ProgressFile
from solver.bench.runs import COMPILED, PREPARING, Measurement, RunSpec
from solver.driver.result import Point


@pytest.fixture
def work(monkeypatch, tmp_path):
    """Runs a worker on the wide turn with a stand-in for `solve`. Returns its measurement and the calls."""

    def run(method, compiles=False, **known):
        calls = []

        def solve(game, _, progress=None, **options):
            calls.append(options)
            history = (Point(4, 2.0, 0.0, 1.0),)
            if progress:  # the warm-up has none
                if compiles:
                    event.start_event("numba:compile")
                progress(SimpleNamespace(history=history))
            figures = {"seconds": 2.0, "build_seconds": game.seconds + 1000, "history": history}
            return SimpleNamespace(status="iteration_limit", summary=lambda: options, **figures)

        monkeypatch.setattr(worker, "solve", solve)
        monkeypatch.delattr(worker, "Problem")  # a spot may have no room for one
        file = ProgressFile(tmp_path / "progress")
        file.append(Measurement(RunSpec("wide-turn", method, max_iterations=4), PREPARING, pot=90, **known))
        worker.Worker(file).work()
        return file.latest(), calls

    return run


@pytest.mark.parametrize(("method", "precision"), [("dcfr", None), ("dcfr:precision=compact", "compact")])
def test_a_precision_is_passed_only_if_the_run_names_one(work, method, precision):
    measurement, (warm_up, real) = work(method)
    assert [call.get("precision", "absent") for call in (warm_up, real)] == [precision or "absent"] * 2
    assert (measurement.precision, real["max_iterations"]) == (precision, 4)
    assert measurement.build_seconds > 1000


def test_compiling_within_the_solve_asks_for_a_new_process(work):
    measurement, _ = work("dcfr", compiles=True)
    assert (measurement.status, measurement.history) == (COMPILED, ())


def test_the_second_process_goes_on_even_if_it_compiles(work):
    measurement, _ = work("dcfr", compiles=True, compile_seconds=30.0)
    assert (measurement.status, measurement.compile_seconds) == ("iteration_limit", 30.0)
