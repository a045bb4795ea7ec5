"""The style that all plots share: panels, axes, and one colour and marker for each method."""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from solver.bench.peers import PEERS
from solver.bench.report.document import Picture
from solver.bench.runs import Measurement

# Okabe and Ito's colours, and for the peers Paul Tol's. The markers tell the methods apart without colour.
LINE_STYLES = {
    "ipm": ("#000000", "o"),
    "egt": ("#0072B2", "s"),
    "smoothing": ("#56B4E9", "D"),
    "dcfr": ("#D55E00", "^"),
    "cfr+": ("#E69F00", "v"),
    "pcfr+": ("#CC79A7", ">"),
    "lp": ("#009E73", "P"),
    "clarabel": ("#332288", "X"),
    "highs": ("#999933", "*"),
    "openspiel": ("#882255", "h"),
    "liteefg": ("#44AA99", "p"),
}
OTHER_STYLE = "#777777", "d"
DASHES = ("-", ":", "-.", (0, (6, 2)), (0, (4, 1, 1, 1, 1, 1)))  # for several runs of one method
PANEL_INCHES, DPI, LONGEST_LABEL = (3.7, 3.1), 150, 40
STYLE: Any = {
    "text.parse_math": False,  # a user's dollar sign is only a dollar sign
    "font.size": 9.5,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e4e6e9",
    "legend.frameon": False,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
}

Panel = tuple[str, Callable[[Axes], None]]  # a title, and what draws under it


class LineStyles:
    """The line style of each solver in some measurements. A peer's is dashed, with a hollow marker."""

    def __init__(self, measurements: Iterable[Measurement]) -> None:
        self.lines: dict[str, dict[str, Any]] = {}
        for measurement in measurements:
            if measurement.label not in self.lines:
                colour, marker = LINE_STYLES.get(measurement.run.name, OTHER_STYLE)
                twins, peer = (
                    sum(line["color"] == colour for line in self.lines.values()),
                    measurement.run.name in PEERS,
                )
                self.lines[measurement.label] = {
                    "color": colour,
                    "marker": marker,
                    "markersize": 9 if marker == "*" else 6.5,
                    "markerfacecolor": "white" if peer else colour,
                    "linestyle": "--" if peer and not twins else DASHES[twins % len(DASHES)],
                    "linewidth": 1.6,
                }

    def __getitem__(self, measurement: Measurement) -> dict[str, Any]:
        return self.lines[measurement.label]


def picture(
    name: str, description: str, panels: Sequence[Panel], styles: LineStyles | None = None
) -> Picture:
    """Draws panels in rows of up to three, under a legend of `styles`."""
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows, zoom = math.ceil(len(panels) / columns), {1: 1.7, 2: 1.3, 3: 1.0}[columns]
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        size = zoom * PANEL_INCHES[0] * columns, zoom * PANEL_INCHES[1] * rows + 0.5
        figure, png = Figure(size, layout="constrained"), io.BytesIO()
        for number, (title, draw) in enumerate(panels, 1):
            draw(figure.add_subplot(rows, columns, number, title=short(title)))
        if styles:
            _legend(figure, styles)
        figure.savefig(png, format="png", dpi=DPI, metadata={"Software": None})
    return Picture(name, description, png.getvalue())


def log_axis(axis: Axis, label: str, spell: Callable[[float], str], values: Iterable[float]) -> None:
    """An axis that covers the positive `values`, and at least two powers of ten."""
    powers = [math.log10(value) for value in values if value > 0] or [0.0]
    low, high = min(powers), max(powers)
    if math.floor(high) <= math.ceil(low):
        low, high = math.floor(low), math.floor(high) + 1
    margin = 0.04 * (high - low)
    limits = 10 ** (low - margin), 10 ** (high + margin)
    name = axis.axis_name  # type: ignore[attr-defined]
    axis.axes.set(**{f"{name}lim": limits, f"{name}scale": "log", f"{name}label": label})
    axis.set_major_locator(LogLocator(numticks=7 if name == "x" else 11))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: spell(value)))


def short(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 13]}…{label[-12:]}"


def _legend(figure: Figure, styles: LineStyles) -> None:
    labels = [short(label) for label in styles.lines]
    handles = [Line2D([], [], **line) for line in styles.lines.values()]
    fitting = max(int(figure.get_figwidth() / (0.75 + 0.075 * max(map(len, labels), default=0))), 1)
    columns = math.ceil(len(labels) / math.ceil(len(labels) / fitting))
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, handlelength=2.8)
