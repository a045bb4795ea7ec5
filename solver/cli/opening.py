"""The table of each player's first decision."""

from rich import box
from rich.table import Table
from rich.text import Text

from abstractions.arrays import Floats
from abstractions.betting import Decision, betting_rounds
from solver.strategy.poker.strategy import PokerStrategy

HEADINGS = {"": "Player 1\nopens", "c": "Player 2\nafter a check", "r": "Player 2\nfacing a bet"}
COLOURS = {"fold": "blue", "check": "green", "call": "green", "bet": "red", "raise": "red"}
WIDTH = len("100.0")


def opening_table(strategy: PokerStrategy) -> Table:
    """Percentages for each rank, highest first."""
    deck = strategy.rules.deck
    by_history = {decision.history: decision for decision in betting_rounds(strategy.rules)[0].decisions}
    decisions = [by_history[history] for history in HEADINGS]
    table = Table(title="Opening strategy (%)", title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)
    table.add_column("hand", style="bold")
    for decision in decisions:
        names = " ".join(name.rjust(WIDTH) for name in _action_names(decision))
        table.add_column(f"{HEADINGS[decision.history]}\n{names}", justify="right")
    mixes = [_mixes_by_rank(strategy, decision) for decision in decisions]
    for rank in reversed(range(strategy.rules.ranks)):
        cells = (_cell(decision, mix[rank]) for decision, mix in zip(decisions, mixes, strict=True))
        table.add_row(deck.names[rank * deck.suits][0], *cells)
    return table


def _action_names(decision: Decision) -> list[str]:
    facing_bet = "f" in decision.actions
    names = {"f": "fold", "c": "call", "r": "raise"} if facing_bet else {"c": "check", "r": "bet"}
    return [names[action] for action in decision.actions]


def _mixes_by_rank(strategy: PokerStrategy, decision: Decision) -> Floats:
    """Shape (ranks, actions), averaged over the suits."""
    player, slots = decision.player, slice(decision.first, decision.first + len(decision.actions))
    by_card = strategy.behaviour[player][0][strategy.classes[player][0][0], slots, 0]
    return by_card.reshape(strategy.rules.ranks, strategy.rules.suits, -1).mean(axis=1)


def _cell(decision: Decision, mix: Floats) -> Text:
    return Text(" ").join(
        Text(f"{100 * share:{WIDTH}.1f}", style=COLOURS[name] if share >= 0.0005 else "dim")
        for name, share in zip(_action_names(decision), mix, strict=True)
    )
