"""Files that a release wrote, which every later one must open."""

from pathlib import Path

import pytest

import solver

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize(("kind", "value"), [("general", -0.2), ("holdem", 15), ("blinds", 0.032365814846)])
def test_version_1_of_each_kind(kind, value):
    certificate = solver.evaluate(solver.load_strategy(FIXTURES / f"{kind}-v1.saddle"))
    assert (certificate.lower, certificate.upper) == pytest.approx((value, value), abs=2e-9)
