"""The solver's estimates of memory and time for any number of MPI processes, and the bytes they exchange."""

import math
from types import SimpleNamespace

from abstractions.poker.counted_game import CountedGame
from abstractions.poker.counting import Boards
from abstractions.poker.partial_game import PartialGame
from solver import named_method
from solver.driver.precision import peak_memory
from solver.driver.splitting import local_game
from solver.newton import newton_for
from solver.walk.layout import Layout
from solver.walk.precision import DOUBLE
from solver.walk.steps import iteration_seconds
from solver.walk.tables import port_pitches

MODEL_CORES = 2  # for which the solver's estimates of time are made
CERTIFICATES = 1.1  # the passes of dcfr with its certificates, over those without


def memory(game, method, processes=1, threads=1, precision=DOUBLE):
    """The peak in bytes of the largest process."""
    parts = enumerate(_parts(game, method, processes))
    return max(_peak(part, method, threads, precision, leads=rank == 0) for rank, part in parts)


def trunk_memory(game, method, precision=DOUBLE):
    """The peak in bytes of a process that has no subgame."""
    if isinstance(game, CountedGame):
        trunk = CountedGame(game.rules, game.abstraction, game.name, [*game.counts[:-1], Boards()])
    else:
        trunk = PartialGame(game, 0, 0)
    return _peak(trunk, method, 1, precision, leads=False)


def seconds(game, method, processes=1, cores=1):
    """Of an iteration in doubles, on so many cores in all. Every process repeats the trunk."""

    def estimate(part):
        return newton_for(part).seconds(part) if method == "ipm" else iteration_seconds(Layout(part))

    return sum(_total(part, estimate) for part in _parts(game, method, processes)) * MODEL_CORES / cores


def exchanged(game, method):
    """The bytes that each process sends to be summed in an iteration, with its share of the certificates."""
    return 8 * _total(game, _ipm_numbers if method == "ipm" else _dcfr_numbers)


def subgames(game):
    return _total(game, lambda each: len(each.deals.rounds[-1]))


def _dcfr_numbers(game):
    """Each player's pass sums a value for each class and each way into the last round."""
    layout = Layout(game)
    ports = layout.classes.max(axis=1) * port_pitches(layout)
    return 2 * CERTIFICATES * int(ports[layout.stages == len(game.rounds) - 2].sum())


def _ipm_numbers(game):
    """Four vectors over the last round but one, and three blocks for each way into the last."""
    *_, before, last = game.rounds
    return sum(
        4 * sum(before.slots) * before.lines * deal.counts[0] + 3 * math.prod(deal.counts) * last.lines
        for deal in game.deals.rounds[-2]
    )


def _peak(game, method, threads, precision, leads):
    return _total(game, lambda each: peak_memory(each, named_method(method), threads, precision, leads))


def _parts(game, method, processes):
    places = (SimpleNamespace(size=processes, rank=rank) for rank in range(processes))
    return [local_game(game, named_method(method), place) for place in places]


def _total(game, measure):
    return game.total(measure) if isinstance(game, CountedGame) else measure(game)
