"""`saddle search`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from solver.cli.display import output
from solver.cli.exits import Exit
from solver.cli.options import AsJson, SizeLimit

if TYPE_CHECKING:
    from solver.search import Result, State

SHOWN = 20  # moves of a line, outside JSON
ENDINGS = {
    "solved": "exact",
    "depth_limit": "inexact: stopped at the depth limit",
    "time_limit": "inexact: stopped at the time limit",
    "simulation_limit": "inexact: a mean of simulations",
    "memory_limit": "inexact: the game is too large for this method to hold",
    "interrupted": "inexact: interrupted",
}


def search(
    game: Annotated[
        str, Argument(metavar="GAME", help="An .efg file, or a name such as openspiel:tic_tac_toe.")
    ],
    method: Annotated[str, Option(metavar="NAME", help="alphabeta, minimax or mcts.")] = "alphabeta",
    moves: Annotated[
        list[str] | None, Option(metavar="A,B", help="Start after these moves: labels or numbers.")
    ] = None,
    depth: Annotated[int | None, Option(metavar="N", help="Look at most N moves ahead.")] = None,
    time_limit: Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long.")] = None,
    simulations: Annotated[
        int | None, Option(metavar="N", help="For mcts. By default 10,000, or until the time limit.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="For the random playouts.")] = 0,
    size_limit: SizeLimit = None,
    as_json: AsJson = False,
) -> None:
    """Find the best move in a game with nothing hidden."""
    import solver.search

    played = ",".join(filter(None, (part.strip(", ") for part in moves or ())))
    state = solver.search.position(game, played, size_limit=size_limit)
    method = method.strip().lower()
    hint_due = depth is None and time_limit is None and method != "mcts"

    def progress(so_far: "Result") -> None:
        nonlocal hint_due
        if hint_due and not so_far.exact:
            output.say("No --time-limit or --depth: searching until solved. Ctrl-C keeps the best so far.")
            hint_due = False
        value = f"{'value' if so_far.exact else 'estimate'} {so_far.value:+.6g}"
        best = f", best move {_named(state, so_far.line[:1])[0]}" if so_far.line else ""
        output.say(
            f"depth {'unlimited' if so_far.depth is None else so_far.depth}: {value}{best}, {_effort(so_far)}"
        )

    result = solver.search.search(
        state,
        method,
        depth=depth,
        time_limit=time_limit,
        simulations=simulations,
        seed=seed,
        progress=progress,
    )
    line = _named(state, result.line)
    if as_json:
        figures = ("status", "value", "exact", "depth", "nodes", "seconds")
        output.show_json(
            {"game": game, "method": method, "move": line[0] if line else None, "action": result.move}
            | {"line": line}
            | {name: getattr(result, name) for name in figures}
        )
    else:
        output.show_facts(
            [
                ("game", game),
                *[("after", played)] * bool(played),
                ("method", method),
                *_facts(state, result, line),
            ]
        )
    raise typer.Exit(Exit.INTERRUPTED if result.status == "interrupted" else Exit.DONE)


def _named(state: "State", line: tuple[int, ...]) -> list[str]:
    from solver.search.positions import names

    named = []
    for move in line:
        named.append(names(state)[move])
        state = state.child(move)
    return named


def _facts(state: "State", result: "Result", line: list[str]) -> list[output.Fact]:
    from solver.search import LEAF

    facts = [("value", f"{result.value:+.12g} for player 1 ({ENDINGS[result.status]})")]
    if line:
        more = f" and {len(line) - SHOWN:,} more" if len(line) > SHOWN else ""
        facts += [
            ("move", f"{line[0]} by player {state.turn() + 1}"),
            ("line", ", ".join(line[:SHOWN]) + more),
        ]
    elif state.turn() == LEAF:
        facts.append(("move", "none: the game is over"))
    else:
        facts.append(("move", "none: it is chance's turn. Add its outcome to --moves"))
    return [*facts, ("searched", _effort(result))]


def _effort(result: "Result") -> str:
    return f"{result.nodes:,} node{'s' * (result.nodes != 1)} in {output.duration(result.seconds)}"
