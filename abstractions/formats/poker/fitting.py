"""Makes a spot's tree equal to the one that another solver builds, by adding and removing lines.

Solvers round and cap their sizes in different ways. A reader therefore states its solver's own rule for the
bets at a node, and proposes spots whose sizes come close. What still differs becomes `add_lines` and
`remove_lines`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from abstractions.poker.betting.actions import BettingState, Chips, Move, NoLimit
from abstractions.poker.betting.shapes import require_small
from abstractions.poker.rules.amounts import exact
from abstractions.poker.rules.lines import Line
from abstractions.poker.rules.spot import Spot


class Node(NamedTuple):
    """A decision of the whole tree. Amounts are counted in the spot's `chip`."""

    state: BettingState
    line: Line = ()
    paid: tuple[Chips, ...] = ()  # after each action of the line, all that its player had bet in the spot
    earlier: Chips = 0  # what each player bet on earlier streets


BetRule: TypeAlias = Callable[[Node], Iterable[Chips]]  # the totals on this street that a node offers


def fitted(candidates: Sequence[Spot], rule: BetRule) -> Spot:
    """The candidate that needs the fewest edits to have the bets of `rule` at every node, with those edits.

    The candidates differ only in their sizes and thresholds.
    """
    decisions = list(_decisions(candidates[0], rule))
    options = [(spot, *_edits(spot, decisions)) for spot in candidates]
    spot, added, removed = min(options, key=lambda option: len(option[1]) + len(option[2]))
    return replace(spot, add_lines=tuple(added), remove_lines=(*spot.remove_lines, *removed))


def force_all_in(spot: Spot, most: Fraction) -> float:
    """The `force_all_in` that makes a size all-in once a player has bet over `most` chips in all."""
    chip, pot, stack = map(exact, (spot.chip or 1, spot.pot, spot.stack))
    kept = max(most // chip, 0) * chip
    if kept + chip >= stack:
        return 0.0
    # The stack left, in pots, falls as a player's bets add up. So any number between these two will do.
    low, high = ((stack - total) / (pot + 2 * total) for total in (kept + chip, kept))
    scale = 1
    while math.ceil(low * scale) >= high * scale:
        scale *= 10
    return math.ceil(low * scale) / scale


def _edits(spot: Spot, decisions: list[tuple[Node, list[Move]]]) -> tuple[list[Line], list[Line]]:
    bets, added, removed = NoLimit(spot), list[Line](), list[Line]()
    for node, moves in decisions:
        ours, theirs = dict(bets.moves(node.state)).keys(), dict(moves).keys()
        added += [(*node.line, action) for action in theirs - ours]
        removed += [(*node.line, action) for action in ours - theirs]
    return added, removed


def _decisions(spot: Spot, rule: BetRule) -> Iterator[tuple[Node, list[Move]]]:
    """Each decision of the tree that `rule` builds, with its moves."""
    bets, sizes = NoLimit(spot), [0] * spot.rounds
    waiting = [Node(bets.opening(0, bets.start))]
    while waiting:
        node = waiting.pop()
        state = node.state
        sizes[state.stage] += 1
        require_small(bets, state, sizes[state.stage])
        if state.turns:
            moves = bets.moves(state, rule(node) if max(state.put) != state.stack else ())
            yield node, moves
            for action, after in moves:
                line, paid = (*node.line, action), (*node.paid, node.earlier + after.put[state.player])
                if line not in spot.remove_lines:
                    waiting.append(Node(after, line, paid, node.earlier))
        elif state.put[0] == state.put[1] and state.stage + 1 < spot.rounds:
            earlier = node.earlier + state.put[0]
            opening = bets.opening(state.stage + 1, bets.start + earlier, bets.allows_donk(state))
            waiting.append(node._replace(state=opening, earlier=earlier))
