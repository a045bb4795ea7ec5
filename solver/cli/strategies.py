"""Turns a command's STRATEGY argument into a strategy."""

from pathlib import Path

import abstractions
from abstractions import Game, InputError
from abstractions.support.errors import unknown
from solver.evaluation.footprint import footprint
from solver.formats.reading import load_strategy
from solver.formats.wording import Fact
from solver.parallel.machine import SMALLER, require_memory
from solver.strategy.strategy import PokerStrategy, Strategy, stays_packed

UNIFORM = "uniform"


def named_strategy(
    name: str, game_name: str | None, base_path: str | None, size_limit: int | None = None
) -> Strategy:
    """The strategy in the file `name`, or the uniform one, given the options --game and --base."""
    game = None if game_name is None else abstractions.load(game_name, size_limit=size_limit)
    if name.lower() == UNIFORM:
        if base_path is not None:
            raise InputError("--base completes an exported file, and uniform is complete. Leave --base out.")
        if game is None:
            raise InputError("The uniform strategy needs a game. Add one, as in --game leduc.")
        return uniform(game)
    if name.isalpha() and not Path(name).exists():
        raise unknown("strategy", name, [UNIFORM, "a .saddle file", "an exported .csv or .json file"])
    base = None if base_path is None else load_strategy(base_path, game, size_limit=size_limit)
    return load_strategy(name, game, base, size_limit=size_limit)


def uniform(game: Game) -> Strategy:
    """The uniform strategy, if it fits in memory."""
    if not stays_packed(game):  # whose weights are zeros, which take no memory
        require_memory(f"A strategy of {game.name}", footprint(game), None, SMALLER)
    return Strategy.uniform(game)


def rake_facts(strategy: Strategy) -> list[Fact]:
    """What must be said beside a strategy's winnings if its game has rake."""
    raked = isinstance(strategy, PokerStrategy) and strategy.rules.rake is not None
    return [("rake", "these winnings are after the rake, so the other side's are not their opposite")] * raked
