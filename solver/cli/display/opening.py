"""The table of each player's first decision."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.table import Table
from rich.text import Text

from abstractions import Spot
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Decision
from abstractions.poker.cards.deck import Deck
from abstractions.poker.cards.ranking import STANDARD, strengths
from abstractions.poker.chance.board_hands import BoardHands
from abstractions.support.arrays import Floats
from solver.cli.display import output
from solver.strategy.strategy import PokerStrategy

COLOURS = {"fold": "blue", "check": "green", "call": "green"}
WIDTH = len("100.0")
MOST_ROWS = 15

# The kinds of five-card hand, from the best down, and how many different hands each has.
KINDS = {
    "straight flush": 10,
    "four of a kind": 156,
    "full house": 156,
    "flush": 1277,
    "straight": 10,
    "three of a kind": 858,
    "two pair": 858,
    "pair": 2860,
    "high card": 1277,
}


class Reply(NamedTuple):
    action: int  # of the opener
    place: Place


def opening_table(strategy: PokerStrategy) -> Table:
    """Percentages at the first real choice and at the replies to it, over all of that round's boards."""
    place = Place.find(strategy.rules)
    while isinstance(place.node, Decision) and len(place.node.actions) == 1:
        place = place.after(0)
    if not isinstance(place.node, Decision):
        table = Table.grid()
        table.add_row("Nobody has a choice to make.")
        return table
    afters = (Reply(number, place.after(number)) for number in range(len(place.node.actions)))
    replies = [r for r in afters if isinstance(r.place.node, Decision) and r.place.stage == place.stage]
    table = (_spot_table if isinstance(strategy.rules, Spot) else _limit_table)(strategy, place, replies)
    if strategy.rules.deck.board_count(place.stage) > 1:
        table.title = f"{table.title}, over all boards of round {place.stage + 1}"
    return table


def _limit_table(strategy: PokerStrategy, opener: Place, replies: list[Reply]) -> Table:
    """A row for each starting hand, highest first."""
    deck, table = strategy.rules.deck, output.table("Opening strategy (%)")
    table.add_column("hand", style="bold")
    columns = [(opener, "opens")]
    for action, place in replies:
        columns.append((place, f"{'facing' if place.facing else 'after'} a {_actions(opener)[action]}"))
    for place, heading in columns:
        names = " ".join(name.rjust(WIDTH) for name in _actions(place))
        table.add_column(f"Player {place.decision.player + 1}\n{heading}\n{names}", justify="right")
    groups, possible = _starting_hands(deck), deck.possible(opener.stage)
    mixes = [_mixes(strategy, place) for place, _ in columns]
    for name, hands in list(groups.items())[:MOST_ROWS]:
        means = (_mean(mix[:, hands], possible[:, hands]) for mix in mixes)
        cells = (map(_share, _actions(place), mean) for (place, _), mean in zip(columns, means, strict=True))
        table.add_row(name, *map(Text(" ").join, cells))
    if len(groups) > MOST_ROWS:
        table.caption = f"The first {MOST_ROWS} of {len(groups)} hands. An export has them all."
    return table


def _spot_table(strategy: PokerStrategy, opener: Place, replies: list[Reply]) -> Table:
    """The opener's range by groups of hands, and then the whole range at each reply."""
    table, player = output.table("Opening strategy (%)"), opener.decision.player
    table.show_header = False
    table.add_column(no_wrap=True)
    for _ in range(1 + max(len(place.decision.actions) for place in [opener, *dict(replies).values()])):
        table.add_column(justify="right", overflow="fold")

    def add(name: str, place: Place, mixes: Floats, presence: Floats, share: float = 1) -> None:
        table.add_row(
            f"  {name}", f"{100 * share:.1f}", *map(_share, _actions(place), _mean(mixes, presence))
        )

    mixes = _mixes(strategy, opener)
    presence = _presence(strategy, opener, np.ones(mixes.shape[:2]))
    table.add_row(f"player {player + 1} opens", "range", *_actions(opener), style="bold")
    add("all hands", opener, mixes, presence)
    for name, hands in _groups(strategy.rules.deck, presence).items():
        add(name, opener, mixes[:, hands], presence[:, hands], presence[:, hands].sum() / presence.sum())
    for action, place in replies:
        heading = f"player {2 - player} after {opener.decision.actions[action]}"
        table.add_row(heading, "", *_actions(place), style="bold")
        add("all hands", place, _mixes(strategy, place), _presence(strategy, place, mixes[:, :, action]))
    return table


def _actions(place: Place) -> Sequence[str]:
    return place.decision.actions if isinstance(place.rules, Spot) else place.verbs


def _mixes(strategy: PokerStrategy, place: Place) -> Floats:
    """The action probabilities on all of the round's boards, with shape (boards, hands, actions)."""
    return strategy.mixes(place, np.arange(strategy.rules.deck.board_count(place.stage)))


def _presence(strategy: PokerStrategy, place: Place, opponent: Floats) -> Floats:
    """In proportion to how often each board and hand is here, given the opponent's reach."""
    rules, player, presence = strategy.rules, place.decision.player, []
    for board, reach in zip(rules.deck.boards(place.stage).tolist(), opponent, strict=True):
        board_hands = BoardHands(rules, board, showdown=False)
        met = board_hands.against(board_hands.weights[1 - player] * np.maximum(reach, 1e-18))[0]
        presence.append(board_hands.weights[player] * np.maximum(met, 1e-100))
    return np.array(presence)


def _starting_hands(deck: Deck) -> dict[str, list[int]]:
    """The hands called `K`, or `AA`, `AKs` and `AKo`, highest first."""
    groups: dict[str, list[int]] = {}
    for hand in np.lexsort(-deck.rank[deck.hands].T).tolist():
        ranks, suits = deck.hand_names[hand][::2], deck.hand_names[hand][1::2]
        ending = "so"[suits[0] != suits[1]] if len(set(ranks)) > 1 else ""
        groups.setdefault(ranks + ending, []).append(hand)
    return groups


def _groups(deck: Deck, presence: Floats) -> dict[str, list[int]]:
    """The starting hands of a small range, or else what its hands make with the given board."""
    held = presence.sum(axis=0) > 0
    groups = {name: hands for name, hands in _starting_hands(deck).items() if held[hands].any()}
    if len(groups) <= len(KINDS):
        return groups
    worst = np.cumsum(list(KINDS.values()))
    kinds = np.searchsorted(worst, worst[-1] + 1 - strengths(deck, deck.shown, STANDARD))
    groups = {name: np.flatnonzero(held & (kinds == kind)).tolist() for kind, name in enumerate(KINDS)}
    return {name: hands for name, hands in groups.items() if hands}


def _mean(mixes: Floats, weights: NDArray[Any]) -> Floats:
    return np.tensordot(weights / weights.sum(), mixes)


def _share(action: str, share: float) -> Text:
    return Text(f"{100 * share:{WIDTH}.1f}", style=COLOURS.get(action, "red") if share >= 0.0005 else "dim")
