"""How often each class of hands meets and beats a range of the opponent, over all runouts of a board."""

import numpy as np

from abstractions.support.arrays import Floats
from solver.kernels.payoffs import equity
from solver.walk.engine import Engine


def against_ranges(engine: Engine, player: int, board: int, reaches: Floats) -> Floats:
    """The probability of holding each class and meeting each range, and that of winning less that of losing.

    `board` is a number in the engine's layout. `reaches` has shape (ranges, the opponent's classes), and the
    result (2, ranges, the player's classes).
    """
    layout, tables = engine.layout, engine.tables.of(player, np.float64)
    game, first, stop = layout.game, board, board + 1
    rounds_left = len(game.rounds) - 1 - int(layout.stages[board])
    for _ in range(rounds_left):  # boards come in the order of their parents
        first, stop = np.searchsorted(layout.parents, [first, stop]).tolist()
    out = np.zeros((2, len(reaches), layout.classes[board, player]))
    hands = len(game.rules.deck.hands)
    scratch, rows = np.empty(equity.scratch_size(hands)), np.empty((2, hands), np.int32)
    ancestry = equity.Ancestry(tables.boards, tables.mine.parents, tables.theirs.parents, rounds_left, rows)
    reaches = np.ascontiguousarray(reaches)
    equity.meet(first, stop, scratch, game.sorted_hands[player], player, ancestry, reaches, out)
    return out
