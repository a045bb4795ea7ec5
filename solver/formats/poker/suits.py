"""Suits that a strategy plays alike, spelled as sets of letters: `shdc`, `hdc`, `sh dc`, or nothing."""

import itertools

import numpy as np

from abstractions import InputError
from abstractions.poker.cards.deck import SUITS, Deck
from abstractions.poker.chance.deals import preserves
from abstractions.support.arrays import Ints
from solver.strategy.strategy import PokerStrategy


def alike_suits(strategy: PokerStrategy) -> str:
    """The sets of suits that can be exchanged without changing any hand's class, such as `sh dc`."""
    deck = strategy.rules.deck
    sets = {suit: suit for suit in SUITS[: deck.suits]}
    for first, second in itertools.combinations(SUITS[: deck.suits], 2):
        exchanges = renamings(deck, first + second)[1:]  # none, if that would change a given board
        if {first, second} <= sets.keys() and any(
            preserves(strategy.rules, strategy.classes, way) for way in exchanges
        ):
            sets[first] += sets.pop(second)
    return " ".join(letters for letters in sets.values() if len(letters) > 1)


def renamings(deck: Deck, suits: str) -> Ints:
    """The rows of `Deck.relabellings` that exchange suits only within the sets `suits`."""
    sets, known = suits.lower().split(), SUITS[: deck.suits]
    letters = "".join(sets)
    if len(set(letters) & set(known)) != len(letters):
        raise InputError(
            f"The suits {suits[:40]!r} must be letters of {known!r}, each at most once, or be left empty."
        )
    labels = np.array([next((each for each in sets if suit in each), suit) for suit in known])[deck.suit]
    every = deck.relabellings()
    return every[(labels[every] == labels).all(axis=1)]
