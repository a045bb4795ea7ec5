from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from abstractions import Game, load
from tests import naive
from tests.generators import small_rules


def naive_classes(rules):
    """Counts the distinct paths of subtrees in the signal tree over real cards."""
    deck, paths = naive.cards(rules), [set() for _ in rules.bets]

    def subtree(seen):
        others = [card for card in deck if card not in seen]
        if len(seen) < rules.rounds:
            return frozenset(Counter(subtree([*seen, card]) for card in others).items())
        mine, theirs = naive.strength(seen), [naive.strength([card, *seen[1:]]) for card in others]
        return sum(mine > each for each in theirs), sum(mine == each for each in theirs)

    def visit(seen, path):
        for card in deck if len(seen) < rules.rounds else ():
            if card not in seen:
                longer = (*path, subtree([*seen, card]))
                paths[len(seen)].add(longer)
                visit([*seen, card], longer)

    visit([], ())
    return tuple(map(len, paths))


def test_rhode_island_has_the_published_size():
    game = load("rhode-island", "gameshrink")
    assert (game.classes, game.sequences) == ((13, 205, 1_774), (883_741, 883_741))


@given(small_rules)
def test_the_classes_are_those_of_the_signal_tree_over_real_cards(rules):
    assert Game(rules, "gameshrink").classes == naive_classes(rules)


def test_a_bucket_spans_boards():
    game = load("leduc", "gameshrink")
    deck, buckets = game.rules.deck, game.deals.class_map(0, 1)
    on_jack, on_queen, paired = (
        buckets[deck.parse_hand(card), deck.parse_hand("Ks")] for card in ("Js", "Qs", "Kh")
    )
    assert on_jack == on_queen != paired
    assert sum(deal.blocks()[0].sum() for deal in game.deals.rounds[1]) == pytest.approx(1)


def test_on_one_board_of_rhode_island_it_merges_no_more_than_lossless():
    shrunk, exact = (load("rhode-island", name).class_maps()[0] for name in ("gameshrink", "lossless"))
    for buckets, classes in zip(shrunk, exact, strict=True):
        assert (
            np.equal(buckets[:, :, None], buckets[:, None]) == np.equal(classes[:, :, None], classes[:, None])
        ).all()
