import math

import pytest

from solver.cli.display.forecast import Forecast
from solver.driver.result import Point


def history(gap_at, seconds=10):
    """Two iterations a second."""
    return [Point(2 * t, float(t), 0.0, gap_at(t)) for t in range(seconds + 1)]


def halving(t):
    return 2.0**-t


def test_a_geometric_fall_is_extrapolated_at_its_recent_pace():
    slow_start = history(lambda t: min(1.0, halving(t - 4)))
    assert Forecast(halving(30), geometric=True).seconds_left(slow_start) == pytest.approx(24)


@pytest.mark.parametrize("power", [0.5, 1, 2])
def test_a_power_of_time_is_extrapolated_as_one(power):
    points = history(lambda t: max(t, 0.5) ** -power)
    assert Forecast(1000.0**-power, geometric=False).seconds_left(points) == pytest.approx(990)


@pytest.mark.parametrize(("limit", "left"), [({"time_limit": 12}, 2), ({"max_iterations": 26}, 3)])
def test_a_limit_bounds_the_forecast(limit, left):
    forecast = Forecast(halving(100), True, **limit)
    assert forecast.seconds_left(history(halving)) == pytest.approx(left)
    assert forecast.share_done(history(halving)) == pytest.approx(10 / (10 + left))


@pytest.mark.parametrize("geometric", [True, False])
def test_without_evidence_there_is_no_forecast(geometric):
    forecast = Forecast(1e-6, geometric)
    assert forecast.seconds_left(history(halving, seconds=1)) == math.inf
    assert forecast.seconds_left(history(lambda _: 1.0)) == math.inf


def test_a_crawl_does_not_overflow():
    assert Forecast(1e-300, False).seconds_left(history(lambda t: 1 - 1e-12 * t)) == math.inf


def test_the_share_done_counts_digits():
    points = history(halving)
    assert Forecast(halving(40), True).share_done(points) == pytest.approx(0.25)
    assert Forecast(halving(5), True).share_done(points) == 1
