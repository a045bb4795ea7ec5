import numpy as np
import pytest

from abstractions import InputError, load
from abstractions.poker.cards.preflop import all_ins
from tests.push_fold import temporary_cache  # noqa: F401
from tests.trees import lp_value


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("push-fold", -0.09074151),
        (" Push-Fold: stack=20, blinds=1/2, ante=0", -0.09074151),
        ("push-fold:stack=40,blinds=1,2", -0.36637943),
        ("push-fold:stack=10,blinds=0.5/1.0", -0.09074151 / 2),
    ],
)
def test_the_value_is_the_known_one(name, value):
    assert lp_value(load(name)) == pytest.approx(value, abs=1e-8)


def test_an_ante_is_part_of_the_stack_and_is_lost_with_the_blind():
    ours, same = load("push-fold:stack=20,blinds=1/2,ante=0.5"), load("push-fold:stack=20,blinds=1.5/2.5")
    assert (ours.payoff != same.payoff).nnz == 0
    fold, play = (np.append(1, np.tile(mix, 169)) for mix in ([1, 0], [0, 1]))
    pairs = (fold, play), (play, fold), (play, play)
    assert [x @ ours.payoff @ y for x, y in pairs] == pytest.approx([-1.5, 2.5, 0], abs=1e-12)
    _, chance, edge = all_ins()
    assert ours.payoff.toarray()[2::2, 2::2] == pytest.approx(20 * chance * edge)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("stacks=20", "Unknown option 'stacks'. Did you mean 'stack'"),
        ("stack=20bb", "needs a number"),
        ("stack=20/30", "stack must be a positive number"),
        ("stack=nan", "stack must be a positive number"),
        ("stack=2,ante=1", "at least 3, not 2"),
        ("blinds=2", "as in blinds=1/2"),
        ("blinds=2/1", "comes first: blinds=1/2"),
        ("blinds=0/0", "big blind must be a positive"),
        ("ante=-1", "ante must be"),
        ("ante=1,ante=2", "given twice"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        load(f"push-fold:{options}")


def test_it_takes_no_abstraction():
    with pytest.raises(InputError, match="169 starting hands"):
        load("push-fold", "potential:10")
