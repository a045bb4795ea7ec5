from fractions import Fraction

import pytest

from abstractions.poker.rules.sizes import parse_size


@pytest.mark.parametrize(
    ("text", "options", "total"),
    [
        ("33%", {}, "46.5"),
        ("7c", {}, "37"),
        ("7c", {"chip": Fraction(1, 2)}, "44"),
        ("2.25x", {}, "67.5"),
        ("2.25x", {"base": 10}, "55"),
        ("e", {}, "70"),
        ("2e", {}, "90"),
        ("2e101%", {}, "80.5"),
        ("2e200%", {}, "90"),
    ],
)
def test_a_size_comes_to_an_exact_total(text, options, total):
    assert parse_size(text).total(30, 50, 3, {2: 60, 3: 40}.get, **options) == Fraction(total)
