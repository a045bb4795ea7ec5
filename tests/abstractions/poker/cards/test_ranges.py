import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstractions import InputError
from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.poker.cards.ranges import parse_range, range_weights
from tests.generators import seeds

DECK = Deck(RANKS, 4, 2)


@pytest.mark.parametrize(
    ("text", "combinations"),
    [
        ("AA", 6),
        ("AKs", 4),
        ("AKo", 12),
        ("AK", 16),
        ("TT+", 30),
        ("A5s-A2s", 16),
        ("AsKh", 1),
        ("random", 1326),
    ],
)
def test_combinations(text, combinations):
    assert parse_range(text, DECK).sum() == combinations


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("QQ+", "QQ,KK,AA"),
        ("K9o+", "K9o,KTo,KJo,KQo"),
        ("QJs+", "QJs,KQs,AKs"),
        ("A2s-A4s", "A4s,A3s,A2s"),
        ("99 – 77", "77,88,99"),
        ("T8s-86s", "T8s,97s,86s"),
        ("AKs", "AsKs,KhAh,AdKd,AcKc"),
        (" aa ;\r\n kaS\t1010 , ", "AA,AKs,TT"),
        ("[50]AA,KK[/50],QQ,[12.5] JJ [/12.5]", "AA:0.5,KK:.5,QQ:1,JJ:12.5%"),
        ("KK+, AA : 0.25, KsKh:0, 77", "AA:0.25,KsKd,KsKc,KhKd,KhKc,KdKc,77"),
        ("AA:0.25,KK+", "AA,KK"),
    ],
)
def test_what_an_entry_means(text, plain):
    np.testing.assert_array_equal(parse_range(text, DECK), parse_range(plain, DECK))


@given(seeds)
def test_every_weight_is_kept_exactly_however_small(seed):
    random = np.random.default_rng(seed)
    hands = random.choice(1326, 50, replace=False)
    weights = np.zeros(1326)
    weights[hands] = random.random(50) ** 40
    table = {DECK.hand_names[hand]: float(weights[hand]) for hand in hands}
    for form in (",".join(f"{hand}:{weight}" for hand, weight in table.items()), table, weights):
        np.testing.assert_array_equal(range_weights(form, DECK), weights)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AA,AKx", "Cannot read 'AKx' in the range. Write entries such as"),
        ("A5s:50", "write 50% or 0.5"),
        ("AA:-1", "'AA:-1' must be from 0 to 1"),
        ("AA:nan", "must be from 0 to 1"),
        ("AA:", "must be from 0 to 1"),
        ("AA:0,75", "decimal comma"),
        ("AsAs", "'AsAs' repeats a card"),
        ("AAs", "neither suited nor offsuit"),
        ("A5s-K2s", "ends of 'A5s-K2s' do not match"),
        ("A5s-A2o", "do not match"),
        ("AA-AK", "do not match"),
        ("[50]AA", "never closed"),
        ("[50]AA[/25]", "'[/25]' is out of place"),
        ("[50][25]AA[/25][/50]", "'[25]' is out of place"),
        ("[50]AA:0.5[/50]", "weight of its own"),
        ("[150]AA[/150]", "must be from 0 to 1"),
        pytest.param("AA," * 100_000, "may have 200,000 characters", id="long"),
    ],
)
def test_a_malformed_entry_is_quoted(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_range(text, DECK)


@given(st.lists(st.text("AKT25sho+-:,.[]/%01 ", max_size=7), min_size=30, max_size=30))
def test_any_text_is_read_or_refused(texts):
    for text in texts:
        try:
            weights = parse_range(text, DECK)
        except InputError:
            continue
        assert np.all((weights >= 0) & (weights <= 1))
