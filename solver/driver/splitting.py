"""Which solves can be split over MPI processes, and which subgames each process takes."""

from typing import Any, cast

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name

from abstractions import Game, InputError
from abstractions.poker.game import PokerGame
from abstractions.poker.partial_game import PartialGame, cuts
from abstractions.support.arrays import Floats
from solver.kernels.simd.lanes import WIDTH
from solver.methods.base import Method
from solver.parallel.launcher import SWITCH
from solver.parallel.processes import Processes

ONE_PROCESS = "Solve it in one process, without mpiexec."


def require_splittable(game: Game, method: Method | None = None) -> None:
    """Refuses a game that no method can split, or that `method` cannot."""
    if reason := game.unsplittable_reason:
        raise InputError(f"{game.name} cannot be split over MPI processes: {reason}. {ONE_PROCESS}")
    if method is not None and not method.supports_mpi(game):
        raise InputError(
            f"{game.name} cannot be split over MPI processes by this method: the method {method.name} "
            "needs all of it in one process. Try --method dcfr."
        )


def require_alike(processes: Processes, job: dict[str, Any]) -> None:
    """Refuses processes that were given different jobs, or that would round the trunk differently."""
    compiler = {"processor": [get_host_cpu_name(), WIDTH], "release of Numba": numba.__version__}
    jobs = processes.gather_all(job | compiler)
    with processes.sharing_errors():
        for key, value in jobs[processes.rank].items():
            if value != jobs[0][key]:
                raise InputError(
                    f"Processes 0 and {processes.rank} differ in the {key}, but must share one solve on like "
                    f"machines. For a separate solve in each, set {SWITCH}=0, or leave out `comm`."
                )


def local_game(game: Game, method: Method, processes: Processes) -> Game:
    """The trunk and this process's share of the subgames. A lone process has the whole game."""
    if processes.size == 1:
        return game
    edges = cuts(_subgame_classes(game) ** method.growth, processes.size)
    return PartialGame(cast(PokerGame, game), edges[processes.rank], edges[processes.rank + 1])


def describe_split(game: Game, processes: Processes, threads: int) -> str:
    """A sentence that says how the processes share the work."""
    subgames = len(_subgame_classes(game))
    note = f", so {processes.size - subgames} will be idle" if processes.size > subgames else ""
    each = f"{threads} thread{'s' * (threads > 1)} each"
    return f"MPI processes: {processes.size} of {each}, for {subgames:,} subgames{note}."


def _subgame_classes(game: Game) -> Floats:
    """Both players' hand classes on each board of the last round, in a game that can be split."""
    return np.array([sum(deal.counts) for deal in cast(PokerGame, game).deals.rounds[-1]], np.float64)
