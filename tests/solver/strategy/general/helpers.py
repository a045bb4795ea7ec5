import csv

import numpy as np

import abstractions
from solver import Strategy

# Matching pennies with unnamed actions. Its value is 1/7, and the first actions have 3/7 and 2/7.
PENNIES = """EFG 2 R "" { "A" "B" }
p "" 1 1 "" { "" "" } 0
p "" 2 1 "" { "" "" } 0  t "" 1 "" { 3 -3 }  t "" 2 "" { -1 1 }
p "" 2 1 0  t "" 3 "" { -2 2 }  t "" 4 "" { 1 -1 }
"""

# Player 1 sees a card. Its sets are met in another order than their numbers, and than their depths.
BLUFF = """EFG 2 R "" { "A" "B" }
c "" 1 "" { "high" 1/2 "low" 1/2 } 0
p "" 1 7 "High" { "bet" "check" } 0
  p "" 2 1 "Facing a bet" { "call" "fold" "raise" } 0
    t "" 1 "" { 2 -2 }  t "" 2 "" { 1 -1 }
    p "" 1 5 "Raised" { "call" "fold" } 0  t "" 3 "" { 4 -4 }  t "" 4 "" { -2 2 }
  t "" 2
p "" 1 2 "Low" { "bet" "check" } 0
  p "" 2 1 0  t "" 4  t "" 2  t "" 4
  t "" 5 "" { -1 1 }
"""


def load_text(folder, text, name="game.efg"):
    (folder / name).write_text(text, encoding="utf-8", newline="")
    return abstractions.load(folder / name)


def scattered(game, seed=0):
    """A strategy that is far from an equilibrium, and never takes some actions."""
    rng = np.random.default_rng(seed)
    return Strategy.from_weights(game, [rng.random(size) - 0.1 for size in game.sequences])


def assert_same(one, other, tolerance=1e-15):
    for ours, theirs in zip(one.behaviour, other.behaviour, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
