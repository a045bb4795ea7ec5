"""`search`: checks the arguments, runs the chosen method, and makes the result."""

import math
from collections.abc import Callable

from abstractions import InputError
from abstractions.general.tree import LEAF
from abstractions.support.checks import require_positive, require_whole
from abstractions.support.errors import require_type, unknown
from solver.search.alphabeta import Features, alphabeta
from solver.search.context import Context, Stop
from solver.search.mcts import mcts
from solver.search.minimax import minimax
from solver.search.result import Evaluation, Result
from solver.search.state import State

METHODS = ("minimax", "alphabeta", "mcts")
SIMULATIONS = 10_000  # the default for `mcts`, when there is no time limit


def search(
    state: State,
    method: str = "alphabeta",
    *,
    depth: int | None = None,
    time_limit: float | None = None,
    simulations: int | None = None,
    seed: int = 0,
    evaluate: Callable[[State], float] | None = None,
    features: Features | None = None,
    progress: Callable[[Result], None] | None = None,
) -> Result:
    """The value and best move of `state`, or at a limit or on Ctrl-C the best so far.

    `depth` counts the players' moves. `evaluate` estimates player 1's value there, in place of random
    playouts. `progress` is called after each pass.
    """
    require_type("state", state, State, "Get one from position(game), or subclass State.")
    require_type("method", method, str, f"Choose from {', '.join(METHODS)}.")
    method = method.strip().lower()
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    require_whole("depth", depth, 1, math.inf)
    require_whole("number of simulations", simulations, 1, math.inf)
    require_positive("time limit", time_limit)
    for option, given, owner in ("Simulations", simulations, "mcts"), ("Features", features, "alphabeta"):
        if given is not None and method != owner:
            raise InputError(f"{option} belong to the method {owner}. Choose it, or leave them out.")

    context, limit = Context(state, time_limit, seed, evaluate, progress), depth or math.inf
    try:
        if state.turn() == LEAF:
            context.nodes, context.best, status = 1, Evaluation(context.payoff(state), True), "solved"
            context.strategy = {} if method == "minimax" else None
        elif method == "minimax":
            status = minimax(context, limit)
        elif method == "alphabeta":
            status = alphabeta(context, limit, features or Features())
        else:
            status = mcts(context, limit, simulations or (math.inf if time_limit else SIMULATIONS))
    except Stop as stop:
        status = str(stop)
    except KeyboardInterrupt:
        status = "interrupted"
    return context.result(status)
