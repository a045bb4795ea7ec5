"""Which solves can be split over ranks, and the part of the game that each rank takes."""

from typing import Any

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name

from abstractions import Game, InputError
from abstractions.poker.game import PokerGame
from abstractions.poker.partial_game import PartialGame, cuts
from solver.kernels.simd.lanes import WIDTH
from solver.methods.base import Method
from solver.parallel.launcher import SWITCH
from solver.parallel.processes import Processes

ONE_PROCESS = "Solve it in one process, without mpiexec."


def require_splittable(game: Game, method: Method | None = None) -> None:
    """Refuses a game that no method can split, or that `method` cannot."""
    how = ""
    if not isinstance(game, PokerGame):
        reason = f"only poker has boards that do not depend on one another. {ONE_PROCESS}"
    elif len(game.rounds) == 1:
        reason = f"it has one round, and ranks share out the boards of a later one. {ONE_PROCESS}"
    elif game.lossy:
        reason = f"the buckets of {game.abstraction} tie its boards together. {ONE_PROCESS}"
    elif method is not None and not method.splits(game):
        how = " by this method"
        reason = f"the method {method.name} needs all of it in one process. Try --method dcfr."
    else:
        return
    raise InputError(f"{game.name} cannot be split over ranks{how}: {reason}")


def require_alike(processes: Processes, job: dict[str, Any]) -> None:
    """Refuses ranks that were given different jobs, or that would round the trunk differently."""
    compiler = {"processor": [get_host_cpu_name(), WIDTH], "release of Numba": numba.__version__}
    jobs = processes.gather_all(job | compiler)
    with processes.together():
        for key, value in jobs[processes.rank].items():
            if value != jobs[0][key]:
                raise InputError(
                    f"Ranks 0 and {processes.rank} differ in the {key}, but must share one solve on like "
                    f"machines. For a separate solve on each rank, set {SWITCH}=0, or leave out `comm`."
                )


def own_part(game: Game, method: Method, processes: Processes) -> Game:
    """The trunk and a run of shards with this rank's share of the work. A lone rank has the game itself."""
    if processes.size == 1:
        return game
    assert isinstance(game, PokerGame)
    classes = np.array([sum(deal.counts) for deal in game.deals.rounds[-1]], np.float64)
    return PartialGame(
        game, *cuts(classes**method.growth, processes.size)[processes.rank : processes.rank + 2]
    )


def layout(game: Game, processes: Processes, threads: int) -> str:
    """What the ranks will do, in a sentence."""
    assert isinstance(game, PokerGame)
    shards = len(game.deals.rounds[-1])
    note = f", so {processes.size - shards} will be idle" if processes.size > shards else ""
    return (
        f"Ranks: {processes.size} of {threads} thread{'s' * (threads > 1)} each, for {shards:,} shards{note}."
    )
