import pytest

from solver.cli.display.output import duration


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0.0042, "0.004 s"), (1.26, "1.3 s"), (59.7, "1 min 0 s"), (7300, "2 h 1 min"), (432_000, "5 days")],
)
def test_durations(seconds, text):
    assert duration(seconds) == text
