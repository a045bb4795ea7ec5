"""Counts the boards and hand classes of limit poker up to a renaming of suits, without dealing a card.

By Burnside's lemma, the number of orbits is the mean number of things that a renaming leaves unchanged. It is
used twice. The classes on a board are the orbits of its hands under the renamings that fix the board. And the
boards of one suit pattern make (boards) × (renamings that fix each) / (all renamings) orbits.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from abstractions.poker.cards.deck import Deck


class Suit(NamedTuple):
    """One suit on a board."""

    twin: int  # the first suit that was dealt the same ranks in every round; perhaps this one
    unseen: int  # its cards that are not on the board


Pattern = tuple[Suit, ...]
Boards = Counter[int]  # how many of a round's boards have each number of hand classes


def count_boards(deck: Deck, reduction: str, fewest: bool = False) -> list[Boards]:
    """The boards of each round, exactly as the reductions `none` and `suits` leave them.

    `lossless` has the boards of `suits`, but merges more hands in the last round. Its classes there are
    bounded from above, or with `fewest` from below.
    """
    patterns = Counter({(Suit(0, len(deck) // deck.suits),) * deck.suits: 1})  # with their real boards
    rounds = []
    for stage, cards in enumerate(deck.board_cards):
        hands = math.comb(len(deck) - deck.length(stage), deck.hole_cards)
        merged = fewest and reduction == "lossless" and stage == len(deck.board_cards) - 1
        later, fixed = Counter[Pattern](), Counter[int]()
        for before, boards in patterns.items():
            for pattern, ways in _draws(before, cards):
                later[pattern] += boards * ways
                classes = _hand_classes(pattern, deck.hole_cards)
                if merged:  # by perfect recall, a class has no more hands than one of the round before
                    classes = math.ceil(hands / len(_symmetries(before))) if stage else 1
                fixed[classes] += boards * ways * len(_symmetries(pattern))
        orbits = {classes: count // math.factorial(deck.suits) for classes, count in sorted(fixed.items())}
        rounds.append(Counter({hands: deck.board_count(stage)} if reduction == "none" else orbits))
        patterns = later
    return rounds


def _draws(before: Pattern, cards: int, done: Pattern = ()) -> Iterator[tuple[Pattern, int]]:
    """The patterns that `cards` more can make, and in how many ways. The first suits are already `done`."""
    suit = len(done)
    if suit == len(before):
        yield from [(done, 1)] * (cards == 0)
        return
    twin, unseen = before[suit]
    twins = [each for at, each in enumerate(done) if each.twin == at and before[at].twin == twin]
    for drawn in range(min(cards, unseen) + 1):
        # The suit either gets the very ranks that an earlier twin got, or others.
        same = [each for each in twins if each.unseen == unseen - drawn]
        choices = Counter(same) + Counter({Suit(suit, unseen - drawn): math.comb(unseen, drawn) - len(same)})
        for choice, ways in choices.items():
            for pattern, further in _draws(before, cards - drawn, (*done, choice)):
                yield pattern, ways * further


@cache
def _symmetries(pattern: Pattern) -> list[tuple[int, ...]]:
    """The renamings of suits that leave a board of this pattern as it is."""
    renamings = itertools.permutations(range(len(pattern)))
    return [each for each in renamings if tuple(pattern[suit] for suit in each) == pattern]


@cache
def _hand_classes(pattern: Pattern, hole_cards: int) -> int:
    """A renaming leaves a hand unchanged if it moves none of its cards, or swaps the two."""
    unchanged = 0
    for renaming in _symmetries(pattern):
        unmoved = sum(pattern[suit].unseen for suit, to in enumerate(renaming) if to == suit)
        swapped = sum(pattern[suit].unseen for suit, to in enumerate(renaming) if renaming[to] == suit < to)
        unchanged += math.comb(unmoved, hole_cards) + swapped * (hole_cards == 2)
    return unchanged // len(_symmetries(pattern))
