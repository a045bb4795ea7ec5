"""The sections that are plots."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from matplotlib.axes import Axes

from solver.bench.report import words
from solver.bench.report.comparisons import only_a_bound
from solver.bench.report.document import Block, Heading, Paragraph, Picture, by_game
from solver.bench.report.drawing import Looks, log_axis, picture, short
from solver.bench.runs import Row

GAP_LABEL = "gap (in the game's units)"
SMALLEST_GAP = 1e-10  # where the axis ends: a simplex method's gap is rounding, or zero
GROWTH_GAPS = (1e-2, 1e-3)


def overview(rows: Sequence[Row]) -> Iterator[Block]:
    """The smallest game beside the largest: the picture to show where there is room for only one."""
    drawn = sorted((row for row in rows if row.iterations), key=lambda row: row.sequences or 0)
    if len(games := list(by_game(drawn).values())) > 2:
        yield _convergence("overview", games[0] + games[-1], "time")


def gap_against_time(rows: Sequence[Row]) -> Iterator[Block]:
    if drawn := [row for row in rows if row.iterations]:
        yield Heading("Gap against time")
        yield Paragraph(
            "Each line is the certified gap of a run's best strategies so far, and its marker is where the "
            "run ended. Lower and further left is better. An LP solver's one answer is a marker alone."
        )
        yield _convergence("gap-time", drawn, "time")


def gap_against_iterations(rows: Sequence[Row]) -> Iterator[Block]:
    # An iteration of `lp` is a whole solve.
    if drawn := [row for row in rows if row.iterations and row.run.name != "lp"]:
        yield Heading("Gap against iterations")
        yield Paragraph("An iteration costs very different amounts in different methods, so compare slopes.")
        yield _convergence("gap-iterations", drawn, "iterations")


def _convergence(name: str, rows: Sequence[Row], axis: Literal["time", "iterations"]) -> Picture:
    looks, timed = Looks(rows), axis == "time"

    def line(row: Row) -> list[tuple[float, float]]:
        points = (point for point in row.history if point.iteration)
        return [(p.seconds if timed else p.iteration, max(p.gap, SMALLEST_GAP)) for p in points]

    def draw(runs: Sequence[Row], axes: Axes) -> None:
        for row in runs:
            axes.plot(*zip(*line(row), strict=True), markevery=[-1], **looks[row])
        log_axis(axes.xaxis, axis, words.seconds if timed else _count, (x for r in runs for x, _ in line(r)))
        log_axis(axes.yaxis, GAP_LABEL, words.gap, (y for row in runs for _, y in line(row)))

    panels = [(game, partial(draw, runs)) for game, runs in by_game(rows).items()]
    return picture(name, f"The gap against {axis}, on logarithmic axes", panels, looks)


def peak_memory(rows: Sequence[Row]) -> Iterator[Block]:
    drawn = [row for row in rows if row.peak_bytes and row.status != "refused"]
    looks = Looks(drawn)

    def draw(runs: Sequence[Row], axes: Axes) -> None:
        sizes = [(row.peak_bytes or 0) / 1e6 for row in runs]
        bars = axes.barh(range(len(runs)), sizes, 0.7, color=[looks[row]["color"] for row in runs])
        marks = ["" if row.status == "converged" else " *" for row in runs]
        axes.bar_label(
            bars, [words.size(r.peak_bytes) + m for r, m in zip(runs, marks, strict=True)], padding=3
        )
        axes.set_yticks(range(len(runs)), [short(row.label) for row in runs])
        axes.set(xlim=(0, 1.35 * max(sizes)), ylim=(len(looks.lines) - 0.4, -0.6), xticks=[])
        axes.grid(False)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)

    if drawn:
        yield Heading("Peak memory")
        yield Paragraph(
            "The most that a run's process held, with Python and its libraries. A star marks a run that "
            "stopped short of its target, and might have needed more. Each panel has its own scale."
        )
        yield picture(
            "memory", "Peak memory", [(game, partial(draw, runs)) for game, runs in by_game(drawn).items()]
        )


def growth(rows: Sequence[Row]) -> Iterator[Block]:
    """One picture for each game that was run with three decks or more."""
    families: dict[str, list[Row]] = {}
    for row in rows:
        if row.sequences and row.seconds is not None:
            families.setdefault(_family(row.run.game), []).append(row)
    grown = [runs for runs in families.values() if len({row.ranks for row in runs}) >= 3]
    if grown:
        yield Heading("Growth with the deck")
        yield Paragraph(
            "The decks are placed by their numbers of sequences, on a logarithmic axis. A run has no marker "
            "for a gap that it did not reach, and an LP solver has one only for its target."
        )
    for number, runs in enumerate(grown, 1):
        yield _growth(f"growth-{number}", sorted(runs, key=lambda row: row.sequences or 0))


def _growth(name: str, runs: Sequence[Row]) -> Picture:
    looks, tightest = Looks(runs), min(row.run.gap for row in runs)
    draw = partial(_draw_growth, runs, looks)
    panels = [
        (f"time to {words.gap(gap)}", partial(draw, partial(_measured_time, gap), words.seconds))
        for gap in (*(gap for gap in GROWTH_GAPS if gap > tightest), tightest)
    ]
    panels.append(("peak memory", partial(draw, lambda row: row.peak_bytes, words.size)))
    return picture(name, f"Time and memory against the deck of {_family(runs[0].run.game)}", panels, looks)


def _measured_time(gap: float, row: Row) -> float | None:
    return None if only_a_bound(row, gap) else row.time_to(gap)


def _draw_growth(
    runs: Sequence[Row],
    looks: Looks,
    measure: Callable[[Row], float | None],
    spell: Callable[[float], str],
    axes: Axes,
) -> None:
    for label, look in looks.lines.items():
        line = [(row.sequences or 0, value) for row in runs if row.label == label and (value := measure(row))]
        axes.plot([x for x, _ in line], [y for _, y in line], **look)
    log_axis(axes.yaxis, "", spell, (measure(row) or 0 for row in runs))
    decks = {row.sequences or 0: str(row.ranks) for row in runs}
    axes.set(
        xscale="log",
        xlim=(min(decks) / 1.2, max(decks) * 1.2),
        xlabel=f"ranks of {_family(runs[0].run.game)}",
    )
    axes.set_xticks(list(decks), list(decks.values()))
    axes.minorticks_off()


def _family(game: str) -> str:
    """A game's name without its number of ranks."""
    base, _, options = game.partition(":")
    others = [option for option in options.split(",") if option and not option.strip().startswith("ranks")]
    return f"{base}:{','.join(others)}" if others else base


def _count(value: float) -> str:
    return f"{value / 1e6:g}M" if value >= 1e6 else f"{value / 1e3:g}k" if value >= 1e3 else f"{value:g}"
