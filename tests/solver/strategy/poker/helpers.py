"""What the tests of strategy files share."""

import csv
from functools import cache

import numpy as np

import abstractions
import solver
from tests.generators import random_strategy


@cache
def sample(name="leduc", seed=0):
    return random_strategy(abstractions.load(name), seed)


def real(strategy):
    """Every probability in every real situation, whatever the classes."""
    return np.concatenate(
        [
            table[labels[labels >= 0]].ravel()
            for player in (0, 1)
            for labels, table in zip(strategy.classes[player], strategy.behaviour[player], strict=True)
        ]
    )


def assert_same(first, second, tolerance=0.0):
    assert first.rules == second.rules
    np.testing.assert_allclose(real(first), real(second), rtol=0, atol=tolerance)


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def exported(tmp_path, strategy, **options):
    solver.export(strategy, tmp_path / "out.csv", **options)
    return read_rows(tmp_path / "out.csv")


def write_rows(path, rows, columns=None, **dialect):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns or list(rows[0]), extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def policy_of_rows(rows):
    """The policy of an expanded export, for the naive best response."""
    table = {}
    for row in rows:
        situation = int(row["player"]) - 1, row["board"], row["history"], row["hand"]
        table.setdefault(situation, {})[row["action"]] = float(row["probability"])
    return lambda *situation: table[situation]
