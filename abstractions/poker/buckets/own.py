"""A user's own grouping, from a function or from a CSV file of board, hand and bucket."""

from collections.abc import Callable, Hashable
from functools import cache

import numpy as np

from abstractions.poker.cards.deck import Deck
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.rules.limit import Rules
from abstractions.support.arrays import Ints
from abstractions.support.csv_table import Table
from abstractions.support.errors import InputError, describe, place
from abstractions.support.files import FilePath, open_input

BucketFunction = Callable[[str, str], Hashable]  # of a board and a hand, spelled as in ("AsTd", "Kh")

COLUMNS = ("board", "hand", "bucket")


def from_function(rules: Rules, function: BucketFunction) -> list[Ints]:
    """For each round, the bucket of each board and hand, as `function` names it."""
    deck, grouping = rules.deck, _Grouping(rules)
    for stage in range(rules.rounds):
        boards = [deck.spell(board) for board in deck.boards(stage).tolist()]
        for board, hand in np.argwhere(deck.possible(stage)).tolist():
            grouping.put(stage, board, hand, function(boards[board], deck.hand_names[hand]))
    return grouping.finish()


def from_file(rules: Rules, path: FilePath) -> list[Ints]:
    """For each round, the bucket of each board and hand, as the CSV file lists it."""
    deck, grouping = rules.deck, _Grouping(rules)
    first_rows: dict[tuple[int, int, int], int] = {}

    @cache
    def locate(text: str) -> list[tuple[int, int]]:
        """Each round that is played on a board, with the board's number."""
        board = deck.parse_board(text)
        return [(stage, int(deck.board_numbers(np.array(board, np.int64)))) for stage in deck.stages(board)]

    with open_input(path, "r") as file, place(path):
        table = Table(file, "a grouping", COLUMNS)
        for number, (board, hand, bucket) in table.rows(*COLUMNS):
            if not hand.strip():  # an empty row, a total or a note
                continue
            with place(f"row {number}"):
                for cell in [(*where, deck.parse_hand(hand)) for where in locate(board)]:
                    if (first := first_rows.setdefault(cell, number)) != number:
                        raise InputError(
                            f"{_spell(deck, *cell)} is also in row {first}. List each hand once."
                        )
                    grouping.put(*cell, " ".join(bucket.lower().split()) or None)
        return grouping.finish()


class _Grouping:
    """Collects a bucket for each real board and hand. A bucket's name counts only within its round."""

    def __init__(self, rules: Rules) -> None:
        self._deck = rules.deck
        self._live = [rules.deck.possible(stage) for stage in range(rules.rounds)]
        self._labels = [np.full(live.shape, IMPOSSIBLE) for live in self._live]
        self._numbers: list[dict[Hashable, int]] = [{} for _ in self._live]

    def put(self, stage: int, board: int, hand: int, bucket: Hashable) -> None:
        if not self._live[stage][board, hand]:
            raise InputError(
                f"{_spell(self._deck, stage, board, hand)} holds a card of the board. Leave it out."
            )
        if bucket is None or not isinstance(bucket, Hashable):
            found = "has no bucket" if bucket is None else f"has a {type(bucket).__name__} for its bucket"
            raise InputError(f"{_spell(self._deck, stage, board, hand)} {found}. Give it a name or a number.")
        numbers = self._numbers[stage]
        self._labels[stage][board, hand] = numbers.setdefault(bucket, len(numbers))

    def finish(self) -> list[Ints]:
        for stage in range(len(self._labels)):
            self._require_whole(stage)
            if stage:
                self._require_recall(stage)
        return self._labels

    def _require_whole(self, stage: int) -> None:
        missing = np.argwhere(self._live[stage] & (self._labels[stage] == IMPOSSIBLE))
        if len(missing):
            raise InputError(
                f"The grouping misses {len(missing):,} of the {self._live[stage].sum():,} hands of round "
                f"{stage + 1}, such as {_spell(self._deck, stage, *missing[0])}. List every hand on every "
                "board, with an empty board for the first round."
            )

    def _require_recall(self, stage: int) -> None:
        deck, (boards, hands) = self._deck, np.nonzero(self._live[stage])
        earlier_boards = deck.board_numbers(deck.boards(stage)[boards, : deck.length(stage - 1)])
        now, before = self._labels[stage][boards, hands], self._labels[stage - 1][earlier_boards, hands]
        first = np.unique(now, return_index=True)[1][now]  # the first hand of each hand's bucket
        if len(forgetful := np.flatnonzero(before != before[first])):
            pair = first[forgetful[0]], forgetful[0]
            one, other = (_spell(deck, stage, boards[at], hands[at]) for at in pair)
            was, other_was = (list(self._numbers[stage - 1])[before[at]] for at in pair)
            raise InputError(
                f"The grouping forgets: {one} and {other} share the bucket "
                f"{list(self._numbers[stage])[now[pair[0]]]!r} in round {stage + 1}, but were in {was!r} and "
                f"{other_was!r} in round {stage}. Make the earlier bucket a part of the later one's name."
            )


def _spell(deck: Deck, stage: int, board: int, hand: int) -> str:
    return describe(deck.hand_names[hand], deck.spell(deck.boards(stage)[board]))
