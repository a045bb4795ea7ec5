"""The diagonal blocks of A, which the writers take one at a time."""

from scipy.sparse import csr_array

from abstractions.game import Game
from abstractions.poker.game import PokerGame


def payoff_block(game: Game, number: int) -> csr_array:
    """Diagonal block `number` of A. Poker has a block for each board, and any other game is one block."""
    return game.payoff.block(number) if isinstance(game, PokerGame) else game.payoff_matrix()


def largest_block(game: Game) -> int:
    """An upper bound on the number of entries in any block, found without building the game."""
    if not isinstance(game, PokerGame):
        return game.nonzeros
    return max(
        len(bets.leaves) * bets.lines * deal.counts[0] * deal.counts[1] for bets, deal in game.boards()
    )
