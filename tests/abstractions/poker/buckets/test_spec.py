import pytest

from abstractions import Game, InputError, load


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        (" GameShrink ", "gameshrink"),
        ("expectation: 2, 5", "expectation:2,5,seed=0"),
        ("Potential:2,5,seed=3,distance=EMD", "potential:2,5,distance=emd,seed=3"),
    ],
)
def test_the_name_spells_out_every_option(spec, name):
    assert load("leduc", spec).abstraction == name


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("potential", "its rounds: 2, not 0. For example: potential:13,50"),
        ("expectation:3,9,27", "its rounds: 2, not 3. For example: expectation:13,50"),
        ("potential:3,2", "Too few buckets: round 2 has 2.* as in 3,3"),
        ("potential:0,4", "from 1 up, not '0'"),
        ("potential:2,4.5", "whole number.*'4.5'"),
        ("potentail:2,4", "Did you mean 'potential'"),
        ("potential:2,4,distance=end", "Did you mean 'emd'"),
        ("expectation:2,4,distance=emd", "Unknown option 'distance'"),
        ("potential:2,4,seed=-1", "The seed must be"),
        ("potential:2,4,seed=1,seed=2", "given twice"),
        ("gameshrink:2,4", "takes no options"),
        ("absent.csv", "Cannot read absent.csv"),
        ((2, 4), "not a tuple"),
    ],
)
def test_refusals(spec, message):
    with pytest.raises(InputError, match=message):
        load("leduc", spec)


@pytest.mark.parametrize("spec", ["potential:1000,9", "expectation:1000,1000"])
def test_more_buckets_than_hands_are_fine(spec):
    assert load("leduc", spec).classes == load("leduc").classes


def test_a_lossy_abstraction_takes_no_partition():
    game = load("leduc")
    with pytest.raises(InputError, match="exact reduction"):
        Game(game.rules, "gameshrink", partition=game.class_maps())
