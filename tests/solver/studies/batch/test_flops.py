import itertools
from collections import Counter

import pytest

from abstractions import Spot
from solver.studies.batch.flops import all_flops
from tests.solver.studies.brute_force import cards


def flops(ranges=("AA,KQs", "KK,A5o"), **lock):
    locks = [{"history": "", "strategy": {"check": 1}} | lock] * bool(lock)
    return all_flops(Spot("AsKs2d", 10, 20, list(ranges), locks=locks))


def test_there_are_1755_flops_whatever_the_spots_own_board_blocks():
    weights = flops()
    assert Counter(weights.values()) == {4: 299, 12: 1170, 24: 286}
    assert sum(weights.values()) == 22_100
    assert (weights["AsAhAd"], weights["Ks7h2d"], weights["Js8s3h"]) == (4, 24, 12)


@pytest.mark.parametrize(
    ("spot", "alike"),
    [
        ({"ranges": ["AA,KhQh", "KK"]}, "sdc"),
        ({"ranges": ["AA", "KK,AsKs:0.5,AcKc:0.25"]}, "hd"),
        ({"hands": "top pair, AsAh"}, "dc"),
        ({"hands": "backdoor flush draw, KQs"}, "shdc"),
        ({"board": "Ks7h2d"}, "c"),
    ],
)
def test_flops_stand_for_each_other_only_in_suits_that_the_spot_treats_alike(spot, alike):
    tables = [str.maketrans(alike, "".join(order)) for order in itertools.permutations(alike)]
    weights = flops(**spot)
    classes = [{frozenset(cards(flop.translate(table))) for table in tables} for flop in weights]
    assert list(map(len, classes)) == list(weights.values())
    assert len(set().union(*classes)) == sum(weights.values()) == 22_100
