"""Settles the method and the target before a solve, and refuses one that will not fit."""

import math
import sys
from dataclasses import dataclass

from abstractions import Game
from abstractions.general.game import GeneralGame
from abstractions.poker.partial_game import PartialGame
from abstractions.support.errors import require_type
from solver.driver.splitting import layout, own_part, require_splittable
from solver.evaluation.certificate import RESOLUTION, least_target
from solver.evaluation.footprint import footprint, gathering_bytes
from solver.methods import AUTO, METHODS, named_method
from solver.methods.base import Method
from solver.newton import newton_for
from solver.parallel.machine import format_bytes, memory_budget, require_memory
from solver.parallel.processes import ALONE, Processes
from solver.payoffs import products_for
from solver.settings import Settings

PATIENCE = 600  # seconds: without a target, `auto` is exact if that should take no longer


@dataclass(frozen=True)
class Choice:
    method: Method
    target: float
    memory: int  # the estimated peak, in bytes, of all the ranks on this machine
    reason: str  # why `auto` chose the method; empty when the caller did
    asked: bool = True  # whether the target was given, or is the method's default
    layout: str = ""  # how several ranks share the work
    resumed: tuple[int, float] | None = None  # the iteration and the seconds of a checkpoint


def peak_memory(game: Game, method: Method, threads: int) -> int:
    return footprint(game) + method.memory(game, threads)


def memory_by_method(game: Game) -> dict[str, int]:
    """The estimated peak of each method with its default settings, in bytes."""
    threads = Settings().thread_count
    return {name: peak_memory(game, method(), threads) for name, method in METHODS.items()}


def given_method(method: str | Method) -> Method | None:
    """None for `auto`."""
    if isinstance(method, str):
        return None if method.strip().lower() == AUTO else named_method(method)
    require_type("method", method, Method, 'Give a name such as "dcfr", or an instance of a Method.')
    return method


def choose(game: Game, method: str | Method, settings: Settings, processes: Processes = ALONE) -> Choice:
    chosen, reason, split = given_method(method), "", processes.size > 1
    if split:
        with processes.together():
            require_splittable(game, chosen)
    if chosen is None:
        votes = processes.gather_all(_auto(game, settings, processes))
        name, reason = min(votes, key=lambda vote: vote[0] == "ipm")  # which must suit every rank
        chosen = named_method(name)
    memory = _machine_peak(game, chosen, settings, processes)
    job = (
        f"Solving {game.name} by {chosen.name}"
        + split * f" with {processes.on_machine(1)} ranks on a machine"
    )
    cure = _cure(game, settings, processes)
    with processes.together():
        require_memory(job, memory, settings.memory_limit, cure)
    shared = layout(game, processes, settings.thread_count) if split else ""
    return Choice(chosen, _target(game, chosen, settings), memory, reason, settings.gap is not None, shared)


def _machine_peak(game: Game, method: Method, settings: Settings, processes: Processes) -> int:
    part = own_part(game, method, processes)
    peak = peak_memory(part, method, settings.thread_count)
    if isinstance(part, PartialGame) and processes.leads:
        peak = max(peak, gathering_bytes(part))
    return processes.on_machine(peak)


def _target(game: Game, method: Method, settings: Settings) -> float:
    return settings.gap or max(method.default_gap(game), least_target(game), sys.float_info.min)


def _auto(game: Game, settings: Settings, processes: Processes) -> tuple[str, str]:
    """The interior point or DCFR, and why. Costs are estimated from sizes, so the choice repeats."""
    ipm = named_method("ipm")
    if processes.size > 1 and not ipm.splits(game):
        return "dcfr", "ipm cannot split this game over ranks"
    part, needed = own_part(game, ipm, processes), _machine_peak(game, ipm, settings, processes)
    budget, phrase = memory_budget(settings.memory_limit)
    if needed > budget:
        return "dcfr", f"ipm needs about {format_bytes(needed)} and {phrase}"
    exact = _ipm_seconds(part, _target(game, ipm, settings))
    if settings.time_limit is not None and exact > 2 * settings.time_limit:  # its first half gains little
        return "dcfr", f"ipm would need about {exact:.1f} s, well past the time limit"
    if settings.gap is None:
        if exact > PATIENCE:
            return "dcfr", f"ipm would take about {exact / 60:.0f} minutes; ask for it with --method ipm"
        exactly = "solves the abstraction exactly" if game.lossy else "is exact"
        return "ipm", f"it {exactly}, fits in memory and is quick enough"
    if _dcfr_seconds(part, settings.gap) < exact:
        return "dcfr", f"it should reach a gap as wide as {settings.gap:g} sooner than ipm"
    return "ipm", f"it fits in memory and should reach a gap of {settings.gap:g} sooner than dcfr"


def _ipm_seconds(game: Game, gap: float) -> float:
    iterations = 4 + 2 * math.log(1 + min(game.stakes / gap, 1 / RESOLUTION))
    return iterations * (1e-4 + newton_for(game).seconds(game))


def _dcfr_seconds(game: Game, gap: float) -> float:
    fineness = 2e-5 * game.stakes / gap
    iterations = max(
        1000 * fineness**0.5, 500 * fineness
    )  # the gap falls like 1/t² at first, and then like 1/t
    if isinstance(game, GeneralGame):  # what is learnt at the end of a long line is slow to reach its start
        iterations *= max(1, sum(len(plex.blocks) for plex in game.treeplexes) / 20)
    return iterations * (3e-5 + products_for(game).seconds(game))


def _cure(game: Game, settings: Settings, processes: Processes) -> str:
    lightest = _machine_peak(game, named_method("dcfr"), settings, processes)
    if lightest <= memory_budget(settings.memory_limit)[0]:
        return f"Try --method dcfr, which needs about {format_bytes(lightest)}."
    if processes.size > 1:
        return "Try fewer ranks on each machine, and more machines."
    if isinstance(game, GeneralGame):
        return "Try a smaller game or a larger machine."
    if game.dead_money is not None:
        return "Try fewer sizes of bets and raises, a cap, or narrower ranges."
    if game.lossy:
        return "Try fewer buckets, fewer ranks or a lower cap: the real game is needed for the certificate."
    if game.abstraction in ("none", "suits"):
        return "Try --abstraction lossless, fewer ranks or a lower cap."
    return "Try fewer ranks or a lower cap."
