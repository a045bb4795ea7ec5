"""The sections that are plots."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from matplotlib.axes import Axes

from solver.bench.report import words
from solver.bench.report.comparisons import only_a_bound
from solver.bench.report.drawing import LineStyles, log_axis
from solver.bench.report.sections import by_game
from solver.bench.runs import Measurement
from solver.pages.document import Block, Heading, Paragraph, Picture
from solver.pages.pictures import picture, short

GAP_LABEL = "gap (in the game's units)"
SMALLEST_GAP = 1e-10  # where the axis ends: a simplex method's gap is rounding, or zero
GROWTH_GAPS = (1e-2, 1e-3)


def overview(measurements: Sequence[Measurement]) -> Iterator[Block]:
    """Gap against time on the smallest game and the largest, as one picture that sums up a report."""
    drawn = sorted(
        (measurement for measurement in measurements if measurement.iterations),
        key=lambda measurement: measurement.sequences or 0,
    )
    if len(games := list(by_game(drawn).values())) > 2:
        yield _convergence("overview", games[0] + games[-1], "time")


def gap_against_time(measurements: Sequence[Measurement]) -> Iterator[Block]:
    if drawn := [measurement for measurement in measurements if measurement.iterations]:
        yield Heading("Gap against time")
        yield Paragraph(
            "Each line is the certified gap of a run's best strategies so far, and its marker is where the "
            "run ended. Lower and further left is better. An LP solver's one answer is a marker alone."
        )
        yield _convergence("gap-time", drawn, "time")


def gap_against_iterations(measurements: Sequence[Measurement]) -> Iterator[Block]:
    # An iteration of `lp` is a whole solve.
    if drawn := [
        measurement for measurement in measurements if measurement.iterations and measurement.run.name != "lp"
    ]:
        yield Heading("Gap against iterations")
        yield Paragraph("An iteration costs very different amounts in different methods, so compare slopes.")
        yield _convergence("gap-iterations", drawn, "iterations")


def _convergence(
    name: str, measurements: Sequence[Measurement], axis: Literal["time", "iterations"]
) -> Picture:
    styles, timed = LineStyles(measurements), axis == "time"

    def line(measurement: Measurement) -> list[tuple[float, float]]:
        points = (point for point in measurement.history if point.iteration)
        return [(p.seconds if timed else p.iteration, max(p.gap, SMALLEST_GAP)) for p in points]

    def draw(runs: Sequence[Measurement], axes: Axes) -> None:
        for measurement in runs:
            axes.plot(*zip(*line(measurement), strict=True), markevery=[-1], **styles[measurement])
        log_axis(axes.xaxis, axis, words.seconds if timed else _count, (x for r in runs for x, _ in line(r)))
        log_axis(axes.yaxis, GAP_LABEL, words.gap, (y for measurement in runs for _, y in line(measurement)))

    panels = [(game, partial(draw, runs)) for game, runs in by_game(measurements).items()]
    return picture(name, f"The gap against {axis}, on logarithmic axes", panels, styles.legend)


def peak_memory(measurements: Sequence[Measurement]) -> Iterator[Block]:
    drawn = [
        measurement
        for measurement in measurements
        if measurement.peak_bytes and measurement.status != "refused"
    ]
    styles = LineStyles(drawn)

    def draw(runs: Sequence[Measurement], axes: Axes) -> None:
        sizes = [(measurement.peak_bytes or 0) / 1e6 for measurement in runs]
        bars = axes.barh(
            range(len(runs)), sizes, 0.7, color=[styles[measurement]["color"] for measurement in runs]
        )
        marks = ["" if measurement.status == "converged" else " *" for measurement in runs]
        axes.bar_label(
            bars, [words.size(r.peak_bytes) + m for r, m in zip(runs, marks, strict=True)], padding=3
        )
        axes.set_yticks(range(len(runs)), [short(measurement.label) for measurement in runs])
        axes.set(xlim=(0, 1.35 * max(sizes)), ylim=(len(styles.lines) - 0.4, -0.6), xticks=[])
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


def growth(measurements: Sequence[Measurement]) -> Iterator[Block]:
    """One picture for each game that was run with three decks or more."""
    families: dict[str, list[Measurement]] = {}
    for measurement in measurements:
        if measurement.sequences and measurement.seconds is not None:
            families.setdefault(_family(measurement.run.game), []).append(measurement)
    grown = [runs for runs in families.values() if len({measurement.ranks for measurement in runs}) >= 3]
    if grown:
        yield Heading("Growth with the deck")
        yield Paragraph(
            "The decks are placed by their numbers of sequences, on a logarithmic axis. A run has no marker "
            "for a gap that it did not reach, and an LP solver has one only for its target."
        )
    for number, runs in enumerate(grown, 1):
        yield _growth(f"growth-{number}", sorted(runs, key=lambda measurement: measurement.sequences or 0))


def _growth(name: str, runs: Sequence[Measurement]) -> Picture:
    styles, tightest = LineStyles(runs), min(measurement.run.gap for measurement in runs)
    draw = partial(_draw_growth, runs, styles)
    panels = [
        (f"time to {words.gap(gap)}", partial(draw, partial(_measured_time, gap), words.seconds))
        for gap in (*(gap for gap in GROWTH_GAPS if gap > tightest), tightest)
    ]
    panels.append(("peak memory", partial(draw, lambda measurement: measurement.peak_bytes, words.size)))
    return picture(
        name, f"Time and memory against the deck of {_family(runs[0].run.game)}", panels, styles.legend
    )


def _measured_time(gap: float, measurement: Measurement) -> float | None:
    return None if only_a_bound(measurement, gap) else measurement.time_to(gap)


def _draw_growth(
    runs: Sequence[Measurement],
    styles: LineStyles,
    measure: Callable[[Measurement], float | None],
    spell: Callable[[float], str],
    axes: Axes,
) -> None:
    for label, style in styles.lines.items():
        line = [
            (measurement.sequences or 0, value)
            for measurement in runs
            if measurement.label == label and (value := measure(measurement))
        ]
        axes.plot([x for x, _ in line], [y for _, y in line], **style)
    log_axis(axes.yaxis, "", spell, (measure(measurement) or 0 for measurement in runs))
    decks = {measurement.sequences or 0: str(measurement.ranks) for measurement in runs}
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
