"""`saddle info`."""

import abstractions
from abstractions import Game, Rules, Spot
from abstractions.general.game import GeneralGame
from abstractions.poker.game import PokerGame
from solver.cli.display import output
from solver.cli.options import Abstraction, AsJson, GameName, SizeLimit


def info(
    name: GameName,
    abstraction: Abstraction = "lossless",
    size_limit: SizeLimit = None,
    as_json: AsJson = False,
) -> None:
    """Count a game's sizes and the memory that each method needs, without solving it."""
    game = abstractions.load(name, abstraction, size_limit=size_limit)
    from solver.cli.display.betting import tree_lines, tree_sizes
    from solver.cli.display.general import pure_facts, pure_figures
    from solver.driver.choice import memory_by_method

    memory = memory_by_method(game)
    spot = game if isinstance(game, PokerGame) and isinstance(game.rules, Spot) else None
    tree = tree_sizes(spot) if spot else {}
    if as_json:
        sizes = {key: getattr(game, key, ()) for key in ("sequences", "infosets", "classes", "nonzeros")}
        output.show_json(
            {"game": game.name, "abstraction": game.abstraction, **sizes, **tree, "memory_bytes": memory}
            | ({"locked": True} if game.locked else {})
            | pure_figures(game)
        )
        return
    counts = (
        [("betting tree", "{decisions:,} decisions and {leaves:,} leaves".format(**tree))] if tree else []
    )
    output.show_facts(
        [*_rule_facts(game), *counts, *_size_facts(game), *pure_facts(game), *_memory_facts(memory)]
    )
    if spot and tree["decisions"]:
        output.show("\n".join(["", *tree_lines(spot)]))


def _rule_facts(game: Game) -> list[output.Fact]:
    from solver.cli.display.general import source_facts

    if isinstance(game, GeneralGame):
        return [("game", game.name), *source_facts(game)]
    assert isinstance(game, PokerGame)
    locks = [("locks", f"{len(game.rules.locks)}; {output.LOCKED}")] * game.locked
    return [("game", game.name), *_poker_facts(game.rules), *locks, ("abstraction", game.abstraction)]


def _poker_facts(rules: Rules | Spot) -> list[output.Fact]:
    if isinstance(rules, Spot):
        combinations = "{:,} and {:,} combinations".format(*(sum(map(bool, each)) for each in rules.ranges))
        return [
            ("board", rules.board),
            ("ranges", combinations),
            ("betting", f"no limit; pot {rules.pot:,}; stack {rules.stack:,}"),
        ]
    deck, bets = rules.deck, ", ".join(f"{bet:g}" for bet in rules.bets)
    blinds = "; blinds {:g} and {:g}".format(*rules.blinds) if any(rules.blinds) else ""
    caps = ", ".join(map(str, rules.caps if len(set(rules.caps)) > 1 else rules.caps[:1]))
    stacks = "; stacks {:g} and {:g}".format(*rules.stacks) if rules.stacks else ""
    first = f"; opened by player {', '.join(map(str, rules.first))}" * (2 in rules.first)
    board = ", ".join(map(str, deck.board_cards))
    return [
        ("deck", f"{len(deck)} cards, {deck.names[0]} to {deck.names[-1]}"),
        ("cards", f"{deck.hole_cards} in the hand; {board} to the board by round"),
        ("betting", f"ante {rules.ante:g}{blinds}; bets {bets}; cap {caps}{stacks}{first}"),
    ]


def _size_facts(game: Game) -> list[output.Fact]:
    classes = " / ".join(f"{count:,}" for count in getattr(game, "classes", ()))
    return [
        ("sequences", "{:,} and {:,}".format(*game.sequences)),
        ("infosets", "{:,} and {:,}".format(*game.infosets)),
        *([("classes", f"{classes} by round")] if classes else []),
        ("nonzeros", f"{game.nonzeros:,} in the payoff matrix"),
    ]


def _memory_facts(memory: dict[str, int]) -> list[output.Fact]:
    from solver.parallel.machine import available_memory, format_bytes

    room = available_memory()
    warning = f", more than the {format_bytes(room)} available"
    return [
        (f"memory, {method}", f"about {format_bytes(size)}{warning if size > room else ''}")
        for method, size in memory.items()
    ]
