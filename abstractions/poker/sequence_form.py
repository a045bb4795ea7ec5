"""Builds the treeplexes and the payoff of poker, by repeating each round's betting on each of its deals."""

from collections.abc import Sequence

import numpy as np

from abstractions.poker.betting.tree import Round
from abstractions.poker.chance.deals import Deal, DealTree
from abstractions.poker.payoff import BOARD, LEAF, BlockPayoff
from abstractions.support.arrays import Floats, Ints, Records, starts
from abstractions.treeplex import BLOCK, DECISION, ENTRY, Treeplex


def block_offsets(deals: DealTree, rounds: Sequence[Round], player: int) -> Ints:
    """Where each block of a player's sequences begins (the empty sequence, then each deal), and the end."""
    lengths = [
        betting.slots[player] * deal.counts[player] * betting.lines
        for betting, level in zip(rounds, deals.rounds, strict=True)
        for deal in level
    ]
    return starts([1, *lengths])


def treeplex(deals: DealTree, rounds: Sequence[Round], player: int) -> Treeplex:
    """A player's treeplex, with a block for each deal. It has no locks yet."""
    offsets = block_offsets(deals, rounds, player)
    blocks = np.zeros(len(offsets) - 1, BLOCK)
    blocks["start"], blocks["stop"] = offsets[:-1], offsets[1:]
    numbers: dict[Deal | None, int] = {None: 0}
    decisions: list[tuple[int, ...]] = []
    entries, entry = [], 0
    for betting, level in zip(rounds, deals.rounds, strict=True):
        for deal in level:
            numbers[deal] = len(numbers)
            block, parent = blocks[numbers[deal]], blocks[numbers[deal.parent]]
            start, width = block["start"], deal.counts[player] * betting.lines
            block["width"], block["entry"], block["first_row"] = (
                width * len(betting.roots),
                entry,
                len(decisions),
            )
            for decision in betting.decisions_of(player):
                latest = decision.last[player]
                above = ENTRY if latest == ENTRY else start + latest * width
                first, root = start + decision.first * width, entry + decision.root * width
                decisions.append((above, first, len(decision.actions), width, root))
            block["stop_row"] = len(decisions)
            entries.append(parent["start"] + _entries(deal, betting, player))
            if not parent["stop_child"]:
                parent["first_child"] = entry
            parent["stop_child"] = entry = entry + int(block["width"])
    levels = starts([1, *map(len, deals.rounds)])
    return Treeplex(blocks, np.array(decisions, DECISION), np.concatenate(entries), levels)


def _entries(deal: Deal, betting: Round, player: int) -> Ints:
    """The sequence that leads to each (root, class, line) of a deal, counted from its parent's first."""
    if not (deal.parent and betting.earlier):
        return np.zeros(deal.counts[player], np.int64)
    slots = np.array([way.last[player] for way in betting.earlier.exits])
    rows = slots * deal.parent.counts[player] + deal.parent_classes(player)[:, None]
    ways_in = rows[:, :, None] * betting.earlier.lines + np.arange(betting.earlier.lines)
    return ways_in.reshape(len(rows), len(betting.roots), -1).swapaxes(0, 1).ravel()


def payoff(deals: DealTree, rounds: Sequence[Round]) -> BlockPayoff:
    """The tables of the payoff matrix, with the matrices W and S of every deal."""
    blocks = [deal.blocks().ravel() for level in deals.rounds for deal in level]
    return BlockPayoff(*endings(deals, rounds), np.concatenate(blocks))


def endings(deals: DealTree, rounds: Sequence[Round]) -> tuple[Records, Records, Floats]:
    """The `boards`, `leaves` and `chips` of a `BlockPayoff`, which need no matrix over pairs of hands."""
    offsets = np.column_stack([block_offsets(deals, rounds, player) for player in (0, 1)])
    boards = [(0, 0, 0, 0, offsets[0], offsets[1], (0, 0))]
    leaves: list[tuple[int, int, tuple[int, int]]] = []
    matrix = chips = 0
    for betting, level in zip(rounds, deals.rounds, strict=True):
        first_leaf = len(leaves)
        for leaf in betting.leaves:
            leaves.append((leaf.ending, chips, leaf.last))
            chips += betting.lines
        for deal in level:
            start, stop = offsets[len(boards) : len(boards) + 2]
            boards.append((betting.lines, matrix, first_leaf, len(leaves), start, stop, deal.counts))
            matrix += (1 + deal.showdown) * deal.counts[0] * deal.counts[1]
    amounts = np.concatenate([betting.chips.ravel() for betting in rounds])
    return np.array(boards, BOARD), np.array(leaves, LEAF), amounts
