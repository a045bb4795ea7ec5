"""Scales the solver's cost estimates to measured runs, and extends them to games too large to build."""

import itertools
from collections import Counter
from typing import NamedTuple

from abstractions.poker.betting.tree import betting_rounds
from solver.newton.tree import sequence_nanoseconds


class Stage(NamedTuple):
    """The sizes of one round."""

    boards: int
    classes: int  # of one player, over all its boards
    lines: int
    slots: int  # of both players

    @property
    def sequences(self):
        return self.classes * self.lines * self.slots

    @property
    def side(self):
        return self.classes / self.boards


def stages(rules, boards, classes):
    return [
        Stage(*counts, betting.lines, sum(betting.slots))
        for betting, *counts in zip(betting_rounds(rules), boards, classes, strict=True)
    ]


def built(game):
    return stages(game.rules, map(len, game.deals.rounds), game.classes)


def counted(rules):
    """The same for a game too large to build, with hands merged by suit symmetry only."""
    deals = [[count for count in rules.board_cards[:stop] if count] for stop in range(1, rules.rounds + 1)]
    boards = [_patterns(rules, sizes) for sizes in deals]
    return stages(rules, boards, [_patterns(rules, [rules.hole_cards, *sizes]) for sizes in deals])


def _patterns(rules, sizes):
    """The ways to deal sets of cards of these sizes, up to a renaming of suits, by Burnside's lemma."""
    renamings, fixed = list(itertools.permutations(range(rules.suits))), 0
    for renaming in renamings:
        ways = Counter({tuple(sizes): 1})  # by the cards that each set still lacks
        for length in _cycles(renaming) * rules.ranks:  # a cycle of cards goes to one set, or to none
            for lacking, count in list(ways.items()):
                for at, missing in enumerate(lacking):
                    if missing >= length:
                        ways[(*lacking[:at], missing - length, *lacking[at + 1 :])] += count
        fixed += ways[(0,) * len(sizes)]
    return fixed // len(renamings)


def _cycles(renaming):
    orbits = [{suit} for suit in renaming]
    for _ in renaming:
        orbits = [orbit | {renaming[suit] for suit in orbit} for orbit in orbits]
    return [len(orbit) for orbit in set(map(frozenset, orbits))]


def work(method, rounds):
    """In proportion to the time of an iteration."""
    return sum(
        each.sequences * (sequence_nanoseconds(each.side) if method == "ipm" else 1) for each in rounds
    )


def exchanged(method, rounds):
    """The bytes that each process sends to be summed in an iteration, with its share of the certificates."""
    *_, parents, subgames = rounds
    if method != "ipm":
        return 8 * 1.1 * parents.sequences
    return 8 * (4 * parents.sequences + 3 * parents.classes * parents.side * subgames.lines)


class Model(NamedTuple):
    """One method's constants."""

    method: str
    base: float  # bytes of a process with a tiny game
    vectors: float  # bytes a sequence
    factor: float  # bytes a sequence and class
    pace: float  # seconds for a unit of `work` on one core

    def held(self, rounds):
        return sum(each.sequences * (self.vectors + self.factor * each.side) for each in rounds)

    def memory(self, rounds, processes):
        """The bytes of each process."""
        return self.base + self.held(rounds[:-1]) + self.held(rounds[-1:]) / processes

    def seconds(self, rounds, processes, cores):
        """Of an iteration on so many cores in all. Every process repeats the trunk."""
        return (
            self.pace * (processes * work(self.method, rounds[:-1]) + work(self.method, rounds[-1:])) / cores
        )
