"""The deal tree: boards up to symmetry, each with the players' hand classes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from abstractions import classes
from abstractions.arrays import Floats, Ints, starts
from abstractions.cards import Board, Deck
from abstractions.classes import IMPOSSIBLE
from abstractions.ranking import strengths
from abstractions.rules import Rules

REDUCTIONS = ("lossless", "suits", "none")
BUCKETS = "buckets"  # in place of a reduction: the classes are the partition's own

# By player and round, a label for each real situation: shape (Deck.boards(round), hands).
Partition = Sequence[Sequence[Ints]]


class Face(NamedTuple):
    """A board that stands for all those that a renaming of suits turns it into."""

    board: Board
    parent: "Face | None"
    probability: float  # of any one pair of hands, together with one of the boards that this stands for
    classes: tuple[Ints, Ints]  # numbered through the deal


@dataclass(frozen=True, eq=False)
class Deal:
    """A node of the deal tree: one face, or where buckets span boards, all the faces that they link."""

    deck: Deck
    faces: Sequence[Face]
    parent: "Deal | None"
    showdown: bool

    @property
    def board(self) -> Board:
        """The first of its boards."""
        return self.faces[0].board

    @property
    def stage(self) -> int:
        """The number of its round, from 0."""
        return self.parent.stage + 1 if self.parent else 0

    @cached_property
    def counts(self) -> tuple[int, int]:
        first, second = (max(classes.count(face.classes[p]) for face in self.faces) for p in (0, 1))
        return first, second

    def examples(self, player: int) -> tuple[Ints, Ints]:
        """A board and a hand for each class: shapes (classes, board cards) and (classes,)."""
        faces, hands = np.divmod(self._firsts(player), len(self.deck))
        return np.array([face.board for face in self.faces], np.int64)[faces], hands

    def parent_classes(self, player: int) -> Ints:
        """The class that each class was in one round earlier; 0 in the first round."""
        earlier = [face.parent.classes[player] for face in self.faces if face.parent]
        return (
            np.concatenate(earlier)[self._firsts(player)] if earlier else np.zeros(self.counts[player], int)
        )

    def blocks(self) -> Floats:
        """W, the probability of each pair of classes, and at a showdown S, the same signed by who wins."""
        return self._summed(1 + self.showdown, lambda outcomes: outcomes)

    def nonzeros(self) -> Ints:
        """How many entries of each of `blocks` are not zero, without holding those."""
        if len(self.faces) == 1:  # no larger than the deck
            return np.count_nonzero(self.blocks(), axis=(1, 2))
        parts: list[list[tuple[float, Ints, Ints]]] = [[] for _ in range(self.counts[0])]
        for probability, rows, columns, tally in self._tallies(lambda outcomes: outcomes):
            for row, pairs in zip(rows, tally.astype(np.int16).swapaxes(0, 1), strict=True):
                parts[row].append((probability, columns, pairs))
        filled = np.zeros(1 + self.showdown, np.int64)
        for row in parts:  # summed in the order of `_summed`, so that the same wins and losses cancel
            places = np.unique(np.concatenate([columns for _, columns, _ in row]), return_inverse=True)[1]
            terms = np.hstack([np.float64(probability) * pairs for probability, _, pairs in row])
            filled += [np.count_nonzero(np.bincount(places, kind)) for kind in terms]
        return filled

    def results(self, player: int) -> Floats:
        """The probability of holding each class and winning, tying or losing: shape (3, classes)."""
        signs = np.array([1, 0, -1])[:, None, None] * (-1 if player else 1)
        return self._summed(3, lambda outcomes: outcomes[0] * (outcomes[1] == signs)).sum(axis=2 - player)

    def _firsts(self, player: int) -> Ints:
        return classes.representatives(np.concatenate([face.classes[player] for face in self.faces]))

    def _summed(self, kinds: int, amounts: Callable[[Floats], Floats]) -> Floats:
        """The expectation, by pair of classes, of some `amounts` that follow from the outcomes."""
        total = np.zeros((kinds, *self.counts))
        for probability, rows, columns, tally in self._tallies(amounts):
            total[:, rows[:, None], columns] += probability * tally
        return total

    def _tallies(self, amounts: Callable[[Floats], Floats]) -> Iterator[tuple[float, Ints, Ints, Floats]]:
        """Each face's probability, both players' classes on it, and the `amounts` summed by pair of those."""
        for face in self.faces:
            rows, columns = map(classes.present, face.classes)
            first, second = map(classes.members, face.classes)
            outcomes = _outcomes(self.deck, face.board, self.showdown)
            yield face.probability, rows, columns, first.T @ amounts(outcomes) @ second


class DealTree:
    """`rounds[r]` lists the deals of round `r`, siblings together and in their parents' order.

    Classes are exact only against strategies that are constant on them, so hands that `partition` tells
    apart are never merged. With `BUCKETS` for a reduction, all the others are. Buckets must not forget.
    """

    def __init__(self, rules: Rules, reduction: str, partition: Partition = ()) -> None:
        self._rules, self._reduction, self._partition = rules, reduction, partition
        deck = self._deck = rules.deck
        symmetries = deck.relabellings()[: 1 if reduction == "none" else None]
        self._symmetries = np.array([each for each in symmetries if preserves(deck, partition, each)])
        self.rounds = [self._deals([self._face((), None, 1 / (len(deck) * (len(deck) - 1)))], None)]
        while len(self.rounds) < rules.rounds:
            self.rounds.append([child for parent in self.rounds[-1] for child in self._children(parent)])

    def class_starts(self, player: int, number: int) -> Ints:
        """Where each deal's classes begin, when those of round `number` are counted through."""
        return starts([deal.counts[player] for deal in self.rounds[number]])

    def class_map(self, player: int, number: int) -> Ints:
        """The class of every real situation, counted through round `number`: shape (boards, hands)."""
        deck, deals = self._deck, self.rounds[number]
        boards = np.array([face.board for deal in deals for face in deal.faces], dtype=np.int64)
        local = np.array([face.classes[player] for deal in deals for face in deal.faces])
        first = np.repeat(self.class_starts(player, number)[:-1], [len(deal.faces) for deal in deals])
        labels = np.where(local == IMPOSSIBLE, local, local + first[:, None])
        real = np.empty((len(deck.boards(number)), len(deck)), np.int32)
        for renaming in self._symmetries:
            real[deck.board_numbers(renaming[boards])[:, None], renaming] = labels
        return real

    def parent_map(self, player: int, number: int) -> Ints:
        """For each class of round `number`, its class one round earlier, both counted through."""
        first: dict[Deal | None, int] = {None: 0}
        if number:
            first.update(zip(self.rounds[number - 1], self.class_starts(player, number - 1), strict=False))
        return np.concatenate(
            [first[deal.parent] + deal.parent_classes(player) for deal in self.rounds[number]]
        )

    def _orbits(self, board: Board) -> Ints:
        """Classes of the cards that the symmetries which fix `board` can exchange."""
        fixing = self._symmetries[(self._symmetries[:, board] == board).all(axis=1)]
        return classes.split(_live(self._deck, board), fixing.min(axis=0))

    def _children(self, parent: Deal) -> list[Deal]:
        return self._deals([child for face in parent.faces for child in self._next_faces(face)], parent)

    def _deals(self, faces: list[Face], parent: Deal | None) -> list[Deal]:
        groups = _linked(faces) if self._reduction == BUCKETS else [[face] for face in faces]
        return [Deal(self._deck, group, parent, self._is_last(group[0].board)) for group in groups]

    def _next_faces(self, parent: Face) -> list[Face]:
        orbits = self._orbits(parent.board)
        unseen = len(self._deck) - len(parent.board) - 2
        chances = parent.probability * classes.members(orbits).sum(axis=0) / unseen
        return [
            self._face((*parent.board, int(card)), parent, float(chance))
            for card, chance in zip(classes.representatives(orbits), chances, strict=True)
        ]

    def _face(self, board: Board, parent: Face | None, probability: float) -> Face:
        if self._reduction == BUCKETS:
            pair = self._labels(0, board), self._labels(1, board)
        elif self._reduction == "lossless" and self._is_last(board):
            first, second = (self._known(player, board, parent) for player in (0, 1))
            pair = classes.refine(first, second, _outcomes(self._deck, board, showdown=True))
        else:
            pair = (self._orbits(board),) * 2
        return Face(board, parent, probability, pair)

    def _known(self, player: int, board: Board, parent: Face | None) -> Ints:
        """The classes that perfect recall and the partition force."""
        marks = [parent.classes[player]] if parent else []
        if self._partition:
            marks.append(self._labels(player, board))
        return classes.split(_live(self._deck, board), *marks)

    def _labels(self, player: int, board: Board) -> Ints:
        return self._partition[player][len(board)][self._deck.board_numbers(np.array(board, np.int64))]

    def _is_last(self, board: Board) -> bool:
        return len(board) == self._rules.rounds - 1


def preserves(deck: Deck, partition: Partition, renaming: Ints) -> bool:
    """Whether a renaming of suits leaves every label as it is."""
    return all(
        np.array_equal(labels, labels[deck.board_numbers(renaming[deck.boards(number)])][:, renaming])
        for rounds in partition
        for number, labels in enumerate(rounds)
    )


def _linked(faces: Sequence[Face]) -> list[list[Face]]:
    """The smallest groups of faces that share no bucket with one another, each with its classes from 0."""
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(range(len(faces)))
    first_seen: dict[tuple[int, int], int] = {}
    for number, face in enumerate(faces):
        for player, buckets in enumerate(face.classes):
            for bucket in classes.present(buckets).tolist():
                groups.merge(number, first_seen.setdefault((player, bucket), number))
    return [
        _renumbered([faces[number] for number in group]) for group in sorted(map(sorted, groups.subsets()))
    ]


def _renumbered(faces: Sequence[Face]) -> list[Face]:
    first, second = (
        classes.split(np.concatenate([face.classes[player] for face in faces])).reshape(len(faces), -1)
        for player in (0, 1)
    )
    return [face._replace(classes=(a, b)) for face, a, b in zip(faces, first, second, strict=True)]


def _live(deck: Deck, board: Board) -> Ints:
    """One class of all the hands that `board` leaves possible."""
    live = np.zeros(len(deck), np.int64)
    live[list(board)] = IMPOSSIBLE
    return live


def _outcomes(deck: Deck, board: Board, showdown: bool) -> Floats:
    """Over pairs of real hands: 1 where both can be held, and at a showdown also the sign of the result."""
    live = _live(deck, board) != IMPOSSIBLE
    pairs = np.outer(live, live) * (1 - np.eye(len(deck)))
    if not showdown:
        return pairs[None]
    strength = strengths(deck, board, "three-card" if len(board) == 2 else "standard")
    return np.array([pairs, pairs * np.sign(strength[:, None] - strength)])
