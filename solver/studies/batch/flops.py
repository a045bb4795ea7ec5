"""Every flop, but only one of those that a renaming of suits makes the same game."""

import itertools
import re

import numpy as np

from abstractions import Spot
from abstractions.poker.cards.deck import RANKS, SUITS, Deck
from abstractions.support.arrays import Ints

DISTINCT = 1755  # flops, where no suit is special
_NAMED_CARDS = r"(?i)\b(?:(?:[2-9tjqka]|10)[shdc]){2}\b"


def all_flops(spot: Spot) -> dict[str, float]:
    """One flop of each class, highest first, with the number of flops in its class. These sum to 22,100."""
    deck = Deck(RANKS, len(SUITS), 2)
    order = np.lexsort((deck.suit, -deck.rank))  # As, Ah, Ad, Ac, Ks and so on
    flops = order[np.array(list(itertools.combinations(range(len(deck)), 3)))]
    positions, places = np.argsort(order), len(deck) ** np.arange(3)[::-1]
    keys = [np.sort(positions[renaming[flops]]) @ places for renaming in _symmetries(spot, deck)]
    _, firsts, counts = np.unique(np.min(keys, axis=0), return_index=True, return_counts=True)
    return dict(zip(map(deck.spell, flops[firsts].tolist()), counts.astype(float).tolist(), strict=True))


def _symmetries(spot: Spot, deck: Deck) -> list[Ints]:
    """The renamings of suits, as maps of cards, that keep both ranges and every suit that a lock names."""
    texts = [
        text
        for lock in spot.locks
        for text in (lock.board or "", *re.findall(_NAMED_CARDS, lock.hands or ""))
    ]
    named = [card for text in texts for card in deck.parse(text)]
    return [
        renaming
        for renaming in deck.relabellings()
        if renaming[named].tolist() == named
        and all(
            (each.unblocked == each.unblocked[deck.renamed_hands(renaming)]).all() for each in spot.ranges
        )
    ]
