import itertools
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from abstractions import InputError
from abstractions.poker.cards.categories import CATEGORIES, MADE, category, classify, find_category
from abstractions.poker.cards.deck import RANKS, Deck

DECK = Deck(RANKS, 4, 2)
PAGE = Path(__file__).parents[4] / "docs/categories.md"
STRAIGHTS = [set(("A" + RANKS)[low : low + 5]) for low in range(10)]


def best_straight(ranks):
    return max((number for number, needed in enumerate(STRAIGHTS) if needed <= set(ranks)), default=-1)


def naive_made(hole, board):
    ranks = [rank for rank, _ in hole + board]
    first, second = sorted([*Counter(ranks).values(), 0], reverse=True)[:2]
    suited = [[rank for rank, each in hole + board if each == suit] for suit in "shdc"]
    for name, holds in [
        ("straight flush", any(best_straight(each) >= 0 for each in suited)),
        ("quads", first == 4),
        ("full house", first == 3 and second >= 2),
        ("flush", any(len(each) >= 5 for each in suited)),
        ("straight", best_straight(ranks) >= 0),
    ]:
        if holds:
            return name
    mine, shown = ([RANKS.index(rank) for rank, _ in cards] for cards in (hole, board))
    if mine[0] == mine[1]:
        return "set" if mine[0] in shown else "overpair" if mine[0] > max(shown) else "underpair"
    hit = [rank for rank in mine if rank in shown]
    if any(shown.count(rank) == 2 for rank in hit):
        return "trips"
    pairs = sorted(rank for rank, count in Counter(mine + shown).items() if count == 2)
    if sorted(mine) == pairs[-2:]:
        return "two pair"
    if hit:
        place = sorted(set(shown), reverse=True).index(max(hit))
        return ["top pair", "second pair", "third pair", "weak pair", "weak pair"][place]
    return "ace high" if 12 in mine else "air"


def naive(deck, hole, board):
    """Finds the draws by dealing the cards to come."""
    made = naive_made(hole, board)
    found, unseen = {made}, [card for card in deck.names if card not in hole + board]
    if len(board) == 5:
        return found
    mine, shown = ([rank for rank, _ in cards] for cards in (hole, board))
    if made not in MADE[:5]:
        outs = {r for r, _ in unseen if best_straight([r, *mine, *shown]) > best_straight([r, *shown])}
        found |= {[None, "gutshot", "open-ended straight draw"][min(len(outs), 2)]} - {None}
    for suit in {suit for _, suit in hole} if made not in MADE[:4] else ():
        count = sum(card[1] == suit for card in hole + board)
        if count == 4:
            best = [card for card in deck.names if card[1] == suit and card not in board][-1]
            found |= {"flush draw", "nut flush draw"} if best in hole else {"flush draw"}
        if count == 3 and len(board) == 3:
            found.add("backdoor flush draw")
    if "flush draw" in found and found & {"gutshot", "open-ended straight draw"}:
        found.add("combo draw")
    if made in ("ace high", "air") and min(map(RANKS.index, mine)) > max(map(RANKS.index, shown)):
        found.add("overcards")
    return found


def test_the_categories_are_those_of_a_naive_classifier_on_random_boards():
    random, seen = np.random.default_rng(0), set()
    for deck, length in itertools.product([DECK, Deck("6789TJQKA", 4, 2), Deck("23456A", 3, 2)], (3, 4, 5)):
        boards = np.array([random.permutation(len(deck))[:length] for _ in range(25)])
        ours = classify(deck, boards)
        for row, board in enumerate(boards.tolist()):
            for hand in random.permutation(len(deck.hands))[:100].tolist():
                hole = deck.hands[hand].tolist()
                names = [[deck.names[card] for card in cards] for cards in (hole, board)]
                expected = set() if set(hole) & set(board) else naive(deck, *names)
                assert set(ours.names((row, hand))) == expected, names
                seen |= expected
    assert seen == set(CATEGORIES)


def test_the_docs_give_each_category_a_true_example():
    examples = re.findall(r"^\| `([a-z -]+)` \|.*`(\w+)` on `(\w+)` \|$", PAGE.read_text("utf-8"), re.M)
    assert [name for name, _, _ in examples] == list(CATEGORIES)
    for name, hand, board in examples:
        assert classify(DECK, DECK.parse(board)).members(name)[DECK.parse_hand(hand)], name


def test_the_counts_on_a_dry_flop_are_those_that_players_know():
    found = classify(DECK, DECK.parse("Ks7h2d"))
    counts = {name: found.members(name).sum() for name in CATEGORIES}
    assert sum(counts[name] for name in MADE) == 1176
    named = "set", "two pair", "overpair", "top pair", "underpair", "flush draw", "gutshot"
    assert [counts[name] for name in named] == [9, 27, 6, 3 * 40, 9 * 6, 0, 0]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Top-Pair ", "top pair"),
        ("top_pair", "top pair"),
        ("2nd pair", "second pair"),
        ("flushes", "flush"),
        ("full houses", "full house"),
        ("flushdraws", "flush draw"),
        ("OESD", "open-ended straight draw"),
        *((name, name) for name in CATEGORIES),
    ],
)
def test_a_name_is_found_as_users_type_it(typed, name):
    assert category(typed) == name


def test_an_unknown_name_is_refused_with_the_choices():
    assert [find_category(text) for text in ("AKs", "22+", "", "s")] == [None] * 4
    with pytest.raises(InputError, match=r"Did you mean 'top pair'.*straight flush, quads.*overcards"):
        category("top par")


@pytest.mark.parametrize(("hole", "board"), [(1, (0, 1, 2)), (2, ()), (2, (0, 1))])
def test_games_unlike_holdem_have_no_categories(hole, board):
    with pytest.raises(InputError, match="two hole cards and a board of three to five"):
        classify(Deck(RANKS, 4, hole), board)
