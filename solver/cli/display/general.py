"""What the commands show of a general game."""

from typing import Any

from rich.table import Table

from abstractions import Game
from abstractions.general.game import GeneralGame
from solver.analysis import push_fold
from solver.cli.display import output
from solver.cli.display.push_fold import charts_table
from solver.formats.kinds import units_of
from solver.strategy.strategy import GeneralStrategy

SETS, ACTIONS = 5, 6  # shown for each player, and for each set
SOURCES = {
    "efg": "a Gambit tree",
    "nfg": "a Gambit matrix",
    "matrix": "a payoff matrix",
    "sequence form": "matrices in sequence form",
    "openspiel": "OpenSpiel",
    "push-fold": "hold'em's 169 starting hands, all in over every board",
}


def source_facts(game: GeneralGame) -> list[output.Fact]:
    nodes = "" if game.tree is None else f", with {len(game.tree.parent):,} nodes"
    facts = [("source", SOURCES.get(game.source, game.source) + nodes)]
    if game.payoff_range is not None:
        facts.append(("payoffs", "{:g} to {:g} for player 1".format(*game.payoff_range)))
    return facts


def pure_figures(game: Game) -> dict[str, Any]:
    """A matrix game's maxmin and minmax over pure strategies. Empty for any other game."""
    if not isinstance(game, GeneralGame) or game.pure_bounds is None:
        return {}
    maxmin, minmax = game.pure_bounds
    return {"maxmin": maxmin, "minmax": minmax, "saddle_point": maxmin == minmax}


def pure_facts(game: Game) -> list[output.Fact]:
    if not (pure := pure_figures(game)):
        return []
    figure = units_of(game).figure
    return [
        ("matrix", "{:,} rows by {:,} columns".format(*(count - 1 for count in game.sequences))),
        ("maxmin", f"{figure(pure['maxmin'])} is what player 1's best row guarantees"),
        ("minmax", f"{figure(pure['minmax'])} is the most that player 2's best column concedes"),
        ("saddle point", "yes: pure strategies are enough" if pure["saddle_point"] else "no"),
    ]


def first_sets_table(strategy: GeneralStrategy) -> Table:
    """The likeliest actions at each player's first few information sets, or push-fold's charts."""
    if charts := push_fold.charts(strategy):
        return charts_table(charts)
    game = strategy.game()
    table = output.table("First information sets (%)" if max(game.infosets) > SETS else "Strategy (%)")
    for heading in ("player", "set", "label", "actions"):
        table.add_column(heading, overflow="fold")
    for player, sets in enumerate(game.players):
        first = 0
        for number, count in enumerate(sets.counts[:SETS].tolist()):
            mix = strategy.behaviour[player][1:][first : first + count]
            shown = sorted((-mix).argsort(kind="stable")[:ACTIONS].tolist())
            cells = [
                f"{output.brief(sets.actions[first + a]) or f'#{a + 1}'}: {100 * mix[a]:.1f}" for a in shown
            ]
            cells += [f"and {count - ACTIONS:,} less likely"] * (count > ACTIONS)
            table.add_row(
                str(player + 1), str(number + 1), output.brief(sets.labels[number]), ", ".join(cells)
            )
            first += count
    return table
