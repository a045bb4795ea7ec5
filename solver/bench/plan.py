"""What the arguments of `saddle bench` ask for. All bad input is refused here, before the first run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from abstractions import InputError
from abstractions.catalogue import GAMES
from abstractions.support.errors import unknown
from solver.bench.histories import recorded_solve
from solver.bench.runs import Measurement, RunSpec
from solver.bench.solvers import named_solver
from solver.bench.suites import abstraction_costs, flops, games, holdem
from solver.bench.suites.named import SUITES, Suite
from solver.methods import METHODS
from solver.settings import Settings

DEFAULT_SUITE, CUSTOM = "quick", "custom"
OUTSIDE_ELSEWHERE = f"--outside belongs to one suite: saddle bench {flops.SUITE} --outside NAME=PROGRAM."


class Plan(NamedTuple):
    suite: Suite
    recorded: tuple[Measurement, ...]  # from `.saddle` files


def plan(
    arguments: Sequence[str], methods: str | None, settings: Mapping[str, Any], outside: Sequence[str] = ()
) -> Plan:
    """The runs to make and the saved solves to plot.

    `settings` are fields of `RunSpec`, and those that are not None replace every run's own. `outside` holds
    the values of `--outside`.
    """
    files = [name for name in dict.fromkeys(arguments) if name.lower().endswith(".saddle")]
    names = [name.strip() for name in arguments or [DEFAULT_SUITE] if name not in files]
    chosen = None if methods is None else _method_list(methods)
    changes = {name: value for name, value in settings.items() if value is not None}
    if not names and (chosen or changes):
        raise InputError(
            "Methods and limits apply to runs, and a .saddle file is only read. Name a game too."
        )
    if names and names[0].lower() == flops.SUITE:
        suite = flops.suite(names[1:], chosen, outside)
    elif outside:
        raise InputError(OUTSIDE_ELSEWHERE)
    else:
        suite = _suite(names, chosen)
    runs = tuple(replace(run, **changes) for run in suite.runs)
    for run in runs:
        _check(run)
    return Plan(replace(suite, runs=runs), _numbered([recorded_solve(path) for path in files]))


def _check(run: RunSpec) -> None:
    """Refuses an unknown solver, or a target or limit out of range."""
    if not run.outside:
        named_solver(run)
    Settings(**run.limits)


def _method_list(text: str) -> list[str]:
    methods = [name for name in dict.fromkeys("".join(text.lower().split()).split(",")) if name]
    if not methods:
        raise InputError("--methods is empty. Name some, as in --methods ipm,dcfr.")
    return methods


def _suite(names: Sequence[str], methods: Sequence[str] | None) -> Suite:
    suite = next((SUITES[name.lower()] for name in names if name.lower() in SUITES), None)
    if suite and len(names) > 1:
        raise InputError(f"The suite {suite.name} has its own games. Give one suite, or only games.")
    if names and names[0].lower() == holdem.SUITE:
        suite = holdem.suite(names[1:])
    if suite:
        return suite if methods is None else replace(suite, runs=_with_methods(suite.runs, methods))
    arguments: dict[str, str] = {}
    for name in names:
        game = _game_name(name)
        earlier = arguments.setdefault(game, name)
        if Path(name).is_file() and Path(name).resolve() != Path(earlier).resolve():
            raise InputError(f"{earlier} and {name} would both be reported as {game}. Rename one of them.")
    runs = tuple(RunSpec(game, method) for game in arguments for method in methods or METHODS)
    return Suite(CUSTOM, "The games and files that were named on the command line.", runs, (), arguments)


def _with_methods(runs: Sequence[RunSpec], methods: Sequence[str]) -> tuple[RunSpec, ...]:
    """A suite's runs of `methods`. A method that is new to it gets the limits of each game's last run."""
    own = {(run.game, run.name): run for run in runs}
    last = {run.game: run for run in runs if not run.options}
    names = {run.name for run in runs}
    wanted = (RunSpec(game, method) for game in last for method in methods)
    return tuple(
        replace(own.get((run.game, run.name), last[run.game]), method=run.method)
        for run in wanted
        if (run.game, run.name) in own or run.name not in names
    )


def _game_name(name: str) -> str:
    try:
        return games.load(name).name
    except InputError:
        if set(name) & set(":./\\") or name.lower() == games.RANDOM_MATRIX:
            raise
        raise unknown(
            "suite or game", name, [*SUITES, holdem.SUITE, flops.SUITE, abstraction_costs.SUITE, *GAMES]
        ) from None


def _numbered(measurements: Sequence[Measurement]) -> tuple[Measurement, ...]:
    """Numbers the files that have the same name in different folders."""
    sources = [measurement.source for measurement in measurements]
    return tuple(
        replace(measurement, source=f"{measurement.source}, file {number}")
        if sources.count(measurement.source) > 1
        else measurement
        for number, measurement in enumerate(measurements, 1)
    )
