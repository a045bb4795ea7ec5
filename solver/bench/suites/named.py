"""The named suites. To add one, list its runs and any sections of its own in `SUITES`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from solver.bench.peers import PEERS
from solver.bench.report.document import Section
from solver.bench.report.general import against_cvxpy, iteration_speeds
from solver.bench.report.plots import overview
from solver.bench.runs import Run
from solver.methods import METHODS


@dataclass(frozen=True)
class Suite:
    """`sections` make its own tables and plots from the rows. They open the report."""

    name: str
    about: str
    runs: tuple[Run, ...]
    sections: tuple[Section, ...] = ()
    arguments: Mapping[str, str] = field(default_factory=dict)  # what loads a game, if its name does not


def _quick() -> Iterator[Run]:
    for game in ("leduc", "leduc:ranks=13"):
        for method in ("ipm", "egt", "dcfr"):
            yield Run(game, method, gap=1e-6 if method == "ipm" else 1e-4, time_limit=1)


def _methods() -> Iterator[Run]:
    seconds = {"leduc": 2, "leduc:ranks=13": 3}
    seconds |= {
        f"rhode-island:ranks={ranks}": limit for ranks, limit in {3: 3, 4: 4, 5: 4, 6: 5, 8: 8}.items()
    }
    longer = {"ipm": 60, "openspiel": 15, "liteefg": 8}
    for game, limit in seconds.items():
        for method in (*METHODS, *PEERS):
            yield Run(game, method, time_limit=longer.get(method, limit))
    yield Run("leduc", "liteefg:cfr+", time_limit=longer["liteefg"])  # as quick as its DCFR, within the noise
    yield Run("rhode-island", "ipm", time_limit=180)
    yield Run("rhode-island", "dcfr", gap=1e-3, time_limit=120)
    yield Run("rhode-island", "egt", gap=1e-2, time_limit=720)


def _exact() -> Iterator[Run]:
    for ranks in (4, 5, 6):
        game = f"rhode-island:ranks={ranks}"
        yield Run(game, "ipm", gap=1e-7, time_limit=300)
        yield Run(game, "clarabel", gap=1e-7, time_limit=300, margin=100)
        yield Run(game, "highs", gap=1e-7, time_limit=300, margin=30)


def _general() -> Iterator[Run]:
    small = "openspiel:leduc_poker", "openspiel:goofspiel(num_cards=4,imp_info=True)"
    for game in (*small, "openspiel:liars_dice", "random-matrix:500"):
        clarabel = "clarabel" if game.startswith("openspiel") else "clarabel:faer"
        yield from (Run(game, method, time_limit=20) for method in ("ipm", "lp", clarabel))
    for game in (*small, "openspiel:liars_dice(dice_sides=5)"):  # LiteEFG is slow to set up six sides
        for method in ("dcfr", "openspiel", "liteefg", "liteefg:cfr+"):
            yield Run(game, method, gap=1e-4, time_limit=2)


SUITES = {
    suite.name: suite
    for suite in (
        Suite("quick", "Three methods on two small games.", tuple(_quick())),
        Suite(
            "methods",
            "Every method and peer, from Leduc to full Rhode Island Hold'em.",
            tuple(_methods()),
            (overview,),
        ),
        Suite("exact", "The interior point against general LP solvers, on the same LP.", tuple(_exact())),
        Suite(
            "general",
            "OpenSpiel's games and a random matrix, solved from their sparse sequence form.",
            tuple(_general()),
            (against_cvxpy, iteration_speeds),
        ),
    )
}
