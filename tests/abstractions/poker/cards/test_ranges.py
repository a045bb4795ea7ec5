import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstractions import InputError, Spot
from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.poker.cards.ranges import parse_range, range_weights
from abstractions.support.errors import InputWarning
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
        ("8s8h+", 7),
        ("AhAs-QhQs", 3),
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
        ("100:QQ+,AKs,24:A4o,A3o", "QQ+,AKs,A4o:0.24,A3o:0.24"),
        ("AA, 50 : 22, 33, 25:44, 12.5%:98s, 5:JTs", "AA,22:0.5,33:0.5,44:0.25,98s:0.125,JTs:0.05"),
        ("75:99-88,25:9s8s", "99:0.75,88:0.75,9s8s:0.25"),
        ("22:1,98:0.5,33:25%", "2s2h,22,98s:0.5,98o:0.5,33:0.25"),
        ("AK@50,QQ @ 25%,JJ", "AK:0.5,QQ:0.25,JJ"),
        ("\ufeffAA,KK", "AA,KK"),
        ("QhQs+", "QsQh,KsKh,AsAh"),
        ("AhAs-KsKh", "KsKh,AsAh"),
        ("KsTh+", "KsTh,KsJh,KsQh"),
        ("9hTs-8s7h", "Ts9h,9s8h,8s7h"),
        ("AK-T9s", "AKs,KQs,QJs,JTs,T9s"),
        ("A5o-A3", "A5o,A4o,A3o"),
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
        np.testing.assert_array_equal(range_weights(form, DECK, "libratus"), weights)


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
        ("AsKh-QhJs", "do not match"),
        ("8s8s+", "is no hand of this deck"),
        ("25:22", "write 22% or 0.22"),
        ("150:AA", "must be from 0 to 1"),
        ("AK@150", "must be from 0 to 1"),
        ("50:AA,KK:0.25", "weight of its own"),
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


@given(st.lists(st.text("AKT25sho+-:,.[]/%01 @", max_size=7), min_size=30, max_size=30))
def test_any_text_is_read_or_refused(texts):
    for text in texts:
        try:
            weights = parse_range(text, DECK)
        except InputError:
            continue
        assert np.all((weights >= 0) & (weights <= 1))


PIO_CARDS = [rank + suit for rank in RANKS for suit in "cdhs"]
PIO_HANDS = [high + low for number, high in enumerate(PIO_CARDS) for low in PIO_CARDS[:number]]
PIO_WEIGHTS = [int(hand[0] == hand[2] in "A3") for hand in PIO_HANDS]  # AA,33


def river(first, **keys):
    return Spot("2c4d7h9sJd", 60, 30, [first, "KK"], ["all-in"], **keys)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [list, np.array, lambda weights: " ".join(map(str, weights)) + "\r\n"])
def test_weights_in_piosolvers_order(form):
    assert PIO_HANDS[:4] == ["2d2c", "2h2c", "2h2d", "2s2c"]
    spot = river(form(PIO_WEIGHTS), hand_order="pio")
    assert spot == river("AA,33") == replace(spot) == replace(spot, hand_order="pio")


def test_every_hand_has_its_place_in_piosolvers_order():
    weights = range_weights(list(range(1326)), DECK, "pio")
    assert [weights[DECK.parse_hand(hand)] for hand in PIO_HANDS] == list(range(1326))


def test_a_list_without_an_order_is_in_that_of_libratus_with_a_warning():
    with pytest.warns(InputWarning, match="Player 1's range .* Libratus's order.* hand_order"):
        spot = river(PIO_WEIGHTS)
    assert spot == river(dict(zip(DECK.hand_names, PIO_WEIGHTS, strict=True))) != river("AA,33")


def test_a_text_of_weights_needs_an_order_and_every_hand():
    with pytest.raises(InputError, match='Set hand_order = "pio"'):
        river(" ".join(map(str, PIO_WEIGHTS)))
    with pytest.raises(InputError, match="1,325 numbers"):
        river(" ".join(map(str, PIO_WEIGHTS[1:])), hand_order="pio")
    with pytest.raises(InputError, match="Unknown hand_order"):
        river(PIO_WEIGHTS, hand_order="gto")


@pytest.mark.filterwarnings("error")
def test_entries_that_disagree_are_a_warning():
    with pytest.warns(InputWarning, match="'22-44' overlaps .* from 0.5 to 1.* postflop-solver"):
        spot = river("AA,33:0.5,22-44")
    assert spot == river("AA,33,22-44")
