"""Time, memory and traffic on 1, 2 and 4 MPI processes, on a larger game, and projected to larger still.

Usage: python benchmarks/scaling.py > benchmarks/report/scaling.md

It needs the extra `mpi`, 6 GB and about six minutes. `--deck 5` tries it on five ranks of cards.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import costs

import solver
from abstractions import Rules, load
from abstractions.poker.counted_game import CountedGame
from solver.bench.environment import environment
from solver.bench.report.markdown import markdown
from solver.cli.display.output import duration
from solver.pages.document import Heading, Paragraph, Table
from solver.parallel.launcher import world
from solver.parallel.machine import INTERPRETER_BYTES, cores, format_bytes
from solver.walk.precision import COMPACT, DOUBLE

GAPS = {"ipm": 1e-6, "dcfr": 0.05}
LAYOUTS = (1, 1), (1, 2), (2, 1), (4, 1)  # MPI processes, and the threads of each
TIME_LIMIT = 180


def holdem(rounds):
    """Heads-up limit hold'em with blinds of 1 and 2, cut off after so many rounds."""
    by_round = {"bets": (2, 2, 4, 4), "cap": (3, 4, 4, 4), "board_cards": (0, 3, 1, 1), "first": (1, 2, 2, 2)}
    return Rules(13, 4, 0, hole_cards=2, blinds=(1, 2), **{k: v[:rounds] for k, v in by_round.items()})


class Row(NamedTuple):
    game: str
    method: str
    processes: int
    threads: int
    result: dict
    peaks: list
    sequences: int  # of player 1

    @property
    def pace(self):
        return self.result["seconds"] / self.result["iterations"]

    @property
    def traffic(self):
        return self.result.get("exchanged_bytes", 0) / self.result["iterations"]


def work(name, method, threads, iterations):
    """What each process of a measurement runs."""
    comm, options = world(), {"max_iterations": iterations, "time_limit": TIME_LIMIT, "precision": "double"}
    result = solver.solve(load(name), method, gap=GAPS[method], threads=threads, comm=comm, **options)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    peaks = comm.gather(peak) if comm else [peak]
    if peaks:
        print(json.dumps([result.summary(), peaks]))


def measure(name, method, processes=1, threads=1, iterations=None):
    print(f"{name} by {method} on {processes} × {threads}", file=sys.stderr)
    mpiexec = shutil.which("mpiexec", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    launcher = [mpiexec or "mpiexec", "-n", str(processes)] if processes > 1 else []
    command = [*launcher, sys.executable, __file__, "--work", json.dumps([name, method, threads, iterations])]
    result, peaks = json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL))
    return Row(name, method, processes, threads, result, peaks, load(name).sequences[0])


def by_processes(rows):
    lone, threaded = rows[:2]
    yield Heading(f"{lone.game} by {lone.method}, to a gap of {GAPS[lone.method]:g}")
    header = (
        *("processes × threads", "status", "iterations", "gap", "time", "÷ two threads"),
        *("peak of each process, MB", "largest ÷ one process", "exchanged an iteration"),
    )
    yield Table(
        header,
        [
            [
                f"{row.processes} × {row.threads}",
                *outcome(row),
                f"{row.result['seconds'] / threaded.result['seconds']:.2f}",
                ", ".join(f"{peak / 1e6:.0f}" for peak in row.peaks),
                f"{max(row.peaks) / lone.peaks[0]:.0%}",
                format_bytes(row.traffic),
            ]
            for row in rows
        ],
        labels=2,
    )


def outcome(row):
    result = row.result
    return result["status"], str(result["iterations"]), f"{result['gap']:.2g}", f"{result['seconds']:.1f} s"


def growth(small, large, base):
    yield Heading(f"A larger game by dcfr, to a gap of {GAPS['dcfr']:g} on two threads")
    header = (
        *("game", "status", "iterations", "gap", "time", "sequences a player", "ratio"),
        *("an iteration", "ratio", "peak less the interpreter", "ratio"),
    )
    rows = [
        [
            *(row.game, *outcome(row)),
            *(f"{row.sequences:,}", f"{row.sequences / small.sequences:.1f}"),
            *(f"{1000 * row.pace:.1f} ms", f"{row.pace / small.pace:.1f}"),
            *(format_bytes(row.peaks[0] - base), f"{(row.peaks[0] - base) / (small.peaks[0] - base):.1f}"),
        ]
        for row in (small, large)
    ]
    yield Table(header, rows, labels=2)


def checks(rows, base):
    yield Heading("The cost model against these runs")
    yield Paragraph(
        "Memory and time are the estimates by which a solve is refused and auto chooses. Nothing is fitted "
        f"to these runs. Memory allows {format_bytes(INTERPRETER_BYTES)} for a process that compiles its "
        f"kernels, where one with a tiny game took {format_bytes(base)} here. Each figure below is the "
        "model's over the measured one."
    )
    table = []
    for row in rows:
        game, used = load(row.game), min(row.processes * row.threads, cores())
        table.append(
            [
                *(row.game, row.method, f"{row.processes} × {row.threads}"),
                f"{costs.seconds(game, row.method, row.processes, used) / row.pace:.2f}",
                f"{costs.memory(game, row.method, row.processes, row.threads) / max(row.peaks):.2f}",
                f"{costs.exchanged(game, row.method) / row.traffic:.2f}" if row.traffic else "",
            ]
        )
    yield Table(
        ("game", "method", "processes × threads", "time", "largest peak", "exchanged"), table, labels=3
    )


def projections():
    yield Heading("Projected, not measured")
    yield Paragraph(
        "Nothing in this table was run. Hold'em is heads-up limit with four bets a round, counted by suit "
        "symmetry alone. Its boards have hundreds of classes, and there ipm cannot be split yet. Every "
        "process holds the trunk, and the rest is divided among them. Time is that of doubles."
    )
    names = "hold'em to the flop", "hold'em to the turn", "limit hold'em"
    games = [load(f"rhode-island:cap={cap}") for cap in (7, 11)]
    games += [CountedGame(holdem(rounds), "suits", name) for rounds, name in enumerate(names, 2)]
    header = (
        *("game", "method", "sequences a player", "subgames", "memory in one process"),
        *("in one with the trunk alone", "an iteration on one core", "exchanged an iteration"),
    )
    table = [
        [
            game.name,
            method if precision is DOUBLE else f"{method}, {precision.name}",
            *(f"{game.sequences[0]:.2g}", f"{costs.subgames(game):,}"),
            format_bytes(costs.memory(game, method, precision=precision)),
            format_bytes(costs.trunk_memory(game, method, precision)),
            duration(float(f"{costs.seconds(game, method):.2g}")) if precision is DOUBLE else "",
            format_bytes(costs.exchanged(game, method)),
        ]
        for game in games
        for method, precision in (("ipm", DOUBLE), ("dcfr", DOUBLE), ("dcfr", COMPACT))
    ]
    yield Table(header, table, labels=2)


def report(deck):
    def island(**options):
        options = {"ranks": deck} | options
        words = ",".join(f"{key}={value}" for key, value in options.items() if (key, value) != ("ranks", 13))
        return f"rhode-island:{words}".rstrip(":")

    for method in GAPS:  # compiles the kernels
        measure("leduc", method)
    tiny = measure("leduc", "ipm")
    rows = {method: [measure(island(), method, *layout) for layout in LAYOUTS] for method in GAPS}
    deeper = measure(island(ranks=deck * 3 // 4, cap=5), "ipm", threads=2, iterations=8)
    large = measure(island(cap=7), "dcfr", threads=2)

    facts = environment()
    yield Heading("Scaling", 1)
    yield Paragraph(
        f"One run each, on {facts['CPU']} with {facts['cores']} cores and {facts['memory']}, source digest "
        f"{facts['source digest']}. Processes beyond the cores show memory and traffic, "
        "but cannot be quicker. "
        "Times are the solve alone, in doubles, with its certificates. "
        "A peak is a process's largest resident memory, "
        "and the bytes exchanged are those that each process sends to be summed."
    )
    for each in rows.values():
        yield from by_processes(each)
    yield from growth(rows["dcfr"][1], large, tiny.peaks[0])
    yield from checks([*rows["ipm"], deeper, *rows["dcfr"], large], tiny.peaks[0])
    yield from projections()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deck", type=int, default=13, choices=range(5, 14), help="ranks of cards")
    parser.add_argument("--work", type=json.loads, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.work:
        work(*arguments.work)
    else:
        print(markdown(report(arguments.deck)), end="")
