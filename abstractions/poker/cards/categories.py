"""Hand categories in players' words, such as top pair and flush draw. docs/categories.md defines each.

On a board of three to five cards, two hole cards have exactly one made category and any number of draws.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.cards.deck import RANKS, Board, Deck
from abstractions.poker.cards.ranking import ACE, STANDARD, strengths
from abstractions.support.arrays import Ints
from abstractions.support.errors import InputError, unknown

MADE = (
    *("straight flush", "quads", "full house", "flush", "straight", "set", "trips", "two pair", "overpair"),
    *("top pair", "second pair", "third pair", "weak pair", "underpair", "ace high", "air"),
)
DRAWS = (
    *("combo draw", "nut flush draw", "flush draw", "open-ended straight draw", "gutshot"),
    *("backdoor flush draw", "overcards"),
)
CATEGORIES = MADE + DRAWS
BLOCKED = -1  # in place of a made category: the hand holds a card of the board

_OTHER_NAMES = {
    "quads": ("four of a kind",),
    "full house": ("boat",),
    "second pair": ("2nd pair", "middle pair"),
    "third pair": ("3rd pair",),
    "air": ("nothing", "no made hand"),
    "nut flush draw": ("nfd",),
    "flush draw": ("fd",),
    "open-ended straight draw": ("oesd", "open-ended", "open-ender"),
    "gutshot": ("gutshot straight draw", "inside straight draw"),
    "backdoor flush draw": ("bdfd",),
    "overcards": ("two overcards",),
}


class Categories(NamedTuple):
    """The categories of every hand, with the shape (hands,) for one board or (boards, hands) for many."""

    made: NDArray[np.int8]  # a position in `MADE`, or `BLOCKED`
    draws: NDArray[np.uint8]  # bit k is set if the hand has `DRAWS[k]`

    def members(self, name: str) -> NDArray[np.bool_]:
        """Whether each hand is in the category `name`, spelled in any way that `category` knows."""
        name = category(name)
        if name in MADE:
            return np.equal(self.made, MADE.index(name))
        return np.not_equal(self.draws & (1 << DRAWS.index(name)), 0)

    def names(self, index: int | tuple[int, int]) -> list[str]:
        """One hand's made category, followed by its draws. A blocked hand has none."""
        if self.made[index] == BLOCKED:
            return []
        return [MADE[self.made[index]], *(name for k, name in enumerate(DRAWS) if self.draws[index] >> k & 1)]


def find_category(text: str) -> str | None:
    """The entry of `CATEGORIES` that `text` names, whatever its letter case, hyphens, spaces or plural."""
    return _BY_SPELLING.get(_spelling(text))


def category(text: str) -> str:
    """As `find_category`, but an unknown name is refused with the choices."""
    if (name := find_category(text)) is None:
        raise unknown("hand category", text.strip(), CATEGORIES)
    return name


def has_categories(deck: Deck, board_length: int) -> bool:
    """Whether `classify` applies: to two hole cards on a flop, a turn or a river."""
    return deck.hole_cards == 2 and 3 <= board_length <= 5


def classify(deck: Deck, board: Board | Ints) -> Categories:
    """The categories of `deck.hands` on one board, or on many with the shape (boards, cards)."""
    boards = np.asarray(board, np.int64)
    if not has_categories(deck, boards.shape[-1]):
        raise InputError(
            "Hand categories need two hole cards and a board of three to five cards, but here there are "
            f"{deck.hole_cards} and {boards.shape[-1]}. Name the hands themselves."
        )
    if boards.ndim == 1:
        made, draws = classify(deck, boards[None])
        return Categories(made[0], draws[0])
    # Most rules look at ranks alone, so they run once for each pair of ranks and not for each hand.
    codes, rank_pair = np.unique(deck.rank[deck.hands] @ [1, len(RANKS)], return_inverse=True)
    high, low = np.divmod(codes, len(RANKS))
    ranks = deck.rank[boards]
    made = np.minimum(_straights_and_better(deck, boards), _pairings(ranks, high, low)[:, rank_pair])
    draws = np.zeros(made.shape, np.uint8)
    if boards.shape[1] < 5:
        outs = _straight_outs(deck, ranks, high, low)[:, rank_pair] * (made > MADE.index("straight"))
        flush, nut, backdoor = _flush_draws(deck, boards) & (made > MADE.index("flush"))
        over = (low > ranks.max(axis=1, keepdims=True))[:, rank_pair] & (made >= MADE.index("ace high"))
        for bit, held in enumerate([flush & (outs > 0), nut, flush, outs > 1, outs == 1, backdoor, over]):
            draws |= held.astype(np.uint8) << bit
    return Categories(made, draws)


def _straights_and_better(deck: Deck, boards: Ints) -> NDArray[np.int8]:
    """The category of each hand whose best five cards are a straight or better. Others count as air."""
    from abstractions.poker.cards import best_five as five  # Numba is slow to import

    worst = [1, five.STRAIGHT, five.FLUSH, five.FULL_HOUSE, five.QUADS, five.STRAIGHT_FLUSH]
    kinds = np.array([BLOCKED, MADE.index("air"), *range(MADE.index("straight"), -1, -1)], np.int8)
    by_strength = kinds[np.searchsorted(worst, np.arange(five.STRAIGHT_FLUSH + 10), "right")]
    return by_strength[strengths(deck, boards, STANDARD)]


def _pairings(ranks: Ints, high: Ints, low: Ints) -> NDArray[np.int8]:
    """The category, from set down, of hole cards of the ranks `high` and `low`: shape (boards, pairs)."""
    copies = (ranks[:, :, None] == np.arange(len(RANKS))).sum(axis=1)
    shown = copies > 0
    above = np.cumsum(shown[:, ::-1], axis=1)[:, ::-1] - shown  # the board's distinct ranks above each rank
    board_pair = np.where(copies > 1, np.arange(len(RANKS)), -1).max(axis=1, keepdims=True)
    pocket_pair, paired = high == low, shown[:, high] | shown[:, low]
    place = np.where(shown[:, high], above[:, high], above[:, low])
    rules = {  # the first that holds
        "set": pocket_pair & paired,
        "overpair": pocket_pair & (place == 0),
        "underpair": pocket_pair,
        "trips": (copies[:, high] > 1) | (copies[:, low] > 1),
        "two pair": shown[:, high] & shown[:, low] & (board_pair < low),
        "top pair": paired & (place == 0),
        "second pair": paired & (place == 1),
        "third pair": paired & (place == 2),
        "weak pair": paired,
        "ace high": high == ACE,
    }
    numbers = [MADE.index(name) for name in rules]
    return np.select(list(rules.values()), numbers, MADE.index("air")).astype(np.int8)


def _straight_outs(deck: Deck, ranks: Ints, high: Ints, low: Ints) -> NDArray[np.int8]:
    """How many ranks would give the hand a better straight than the board's own: shape (boards, pairs)."""
    from abstractions.poker.cards.best_five import BEST_STRAIGHT

    shown = np.bitwise_or.reduce(1 << ranks, axis=1, keepdims=True)
    held = shown | 1 << high | 1 << low
    outs = np.zeros(held.shape, np.int8)
    for bit in 1 << np.unique(deck.rank):
        outs += BEST_STRAIGHT[held | bit] > BEST_STRAIGHT[shown | bit]
    return outs


def _flush_draws(deck: Deck, boards: Ints) -> NDArray[np.bool_]:
    """Flush draws, those of them to the nuts, and backdoor ones: shape (3, boards, hands)."""
    found = np.zeros((3, len(boards), len(deck.hands)), bool)
    for suit in range(deck.suits if len(deck) >= 5 * deck.suits else 0):
        cards = np.flatnonzero(deck.suit == suit)
        shown = (boards[:, :, None] == cards).any(axis=1)
        best = np.where(shown, -1, cards).max(axis=1, keepdims=True)
        in_hand = np.isin(deck.hands, cards).sum(axis=1)
        count = (shown.sum(axis=1, keepdims=True) + in_hand) * (in_hand > 0)
        found[0] |= count == 4
        found[1] |= (count == 4) & ((deck.hands[:, 0] == best) | (deck.hands[:, 1] == best))
        found[2] |= (count == 3) & (boards.shape[1] == 3)
    return found


def _spelling(text: str) -> str:
    return re.sub(r"[\s_-]+", "", text.lower()).rstrip("s").removesuffix("e")


_BY_SPELLING = {
    _spelling(spelling): name for name in CATEGORIES for spelling in (name, *_OTHER_NAMES.get(name, ()))
}
