"""A position of poker, as the page shows it."""

from collections.abc import Sequence
from typing import Any

from abstractions import InputError, Spot
from abstractions.poker.betting.actions import betting_rules
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Decision, Ending
from abstractions.poker.cards.deck import Board
from solver.analysis.play import Choice, rake_at
from solver.analysis.poker import Analysis
from solver.web.encoding import listed

BY_HAND = "weight", "reach", "share", "equity", "ev", "frequency", "action_ev"
KINDS = {"fold": "fold", "check": "call", "call": "call", "bet": "bet", "raise": "bet"}


def position(analysis: Analysis, history: str, board_text: str) -> dict[str, Any]:
    """The page's data for a decision, the end of a hand, or a `deal` if the board still lacks cards."""
    rules = analysis.strategy.rules
    deck, place, choices = rules.deck, Place.find(rules), []
    for word in betting_rules(rules).words(history):
        choices.append(Choice(place, place.action_number(word)))
        place = place.after(choices[-1].action)
    board = deck.parse_board(board_text) if board_text.strip() else deck.shown
    if len(board) > deck.length(place.stage):
        raise InputError(
            f"The board has {deck.length(place.stage)} cards at this point of the betting, not {len(board)}."
        )
    view = {
        "history": place.history,
        "board": deck.spell(board),
        "pot": sum(place.paid),
        "stacks": stacks(place),
        "trail": trail(choices, place, board),
    }
    latest = choices[-1].place if choices and not isinstance(place.node, Decision) else place
    if len(board) < deck.length(latest.stage):
        return view | {"kind": "deal"}
    if not isinstance(place.node, Decision):
        folder = choices[-1].place.decision.player if place.node.ending == Ending.FOLD else None
        return view | {"kind": "end", "folder": folder, "stake": min(place.paid), "rake": rake_at(place)}
    node = analysis.node(place.history, deck.spell(board))
    figures = {name: listed(getattr(node, name)) for name in BY_HAND}
    figures |= {"reached": node.reached.tolist(), "locked": node.locked.tolist()}
    decision = {"player": node.player, "actions": actions(place), "hands": node.hands}
    figures |= {"category": node.category, "draws": node.draws}
    return view | {"kind": "decision"} | decision | figures


def stacks(place: Place) -> list[float] | None:
    """What each player has left to bet. None where no stack limits the betting."""
    rules = place.rules
    whole = (rules.stack + rules.pot / 2,) * 2 if isinstance(rules, Spot) else rules.stacks
    if whole is None:
        return None
    return [round(stack - paid, 9) for stack, paid in zip(whole, place.paid, strict=True)]


def trail(choices: Sequence[Choice], end: Place, board: Board) -> list[dict[str, Any]]:
    """The actions and deals that lead to `end`. A deal yet to be made has fewer cards than its `count`."""
    deck, steps, dealt = end.rules.deck, list[dict[str, Any]](), 0
    for place, action in [*choices, (end, None)]:
        for stage in range(dealt, place.stage + 1):
            stop = deck.length(stage)
            if count := deck.board_cards[stage]:
                cards = [deck.names[card] for card in board[stop - count : stop]]
                given = bool(deck.shown) and not stage
                steps.append({"cards": cards, "first": stop - count, "count": count, "given": given})
        dealt = place.stage + 1
        if action is not None:
            before = {"history": place.history, "board": deck.spell(board[: deck.length(place.stage)])}
            steps.append({"player": place.decision.player, **actions(place)[action], **before})
    return steps


def actions(place: Place) -> list[dict[str, Any]]:
    """Each action's `name` in histories, its `kind`, its `label`, and the history that it `leads` to."""
    player, most, described = place.decision.player, max(place.paid), []
    for number, (name, verb) in enumerate(zip(place.decision.actions, place.verbs, strict=True)):
        after, kind, label, note = place.after(number), KINDS[verb], verb, ""
        if verb == "call":
            label = f"call {most - place.paid[player]:.10g}"
        elif kind == "bet":
            verb = name if name == "all-in" else verb.replace("raise", "raise to")
            label = f"{verb} {after.paid[player] - place.carried:.10g}"
            if isinstance(place.rules, Spot):
                note = f"{(after.paid[player] - most) / (2 * most):.0%} pot"
        described.append({"name": name, "kind": kind, "label": label, "note": note, "leads": after.history})
    return described
