import pytest

from solver.bench.runs import Row, Run
from solver.driver.result import Point
from tests.solver.cli.conftest import saddle  # noqa: F401


@pytest.fixture
def row():
    """Makes a row from its (seconds, gap) certificates, one an iteration."""

    def make(method, *certificates, game="leduc", status="converged", gap=1e-6, **fields):
        history = tuple(Point(k, seconds, 0.0, gap) for k, (seconds, gap) in enumerate(certificates, 1))
        fields.setdefault("seconds", history[-1].seconds if history else None)
        return Row(Run(game, method, gap), status, history=history, **fields)

    return make
