"""The plots of a report's page."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from abstractions.poker.betting.histories import Place
from abstractions.poker.cards.deck import RANKS, SUITS
from solver.pages.document import Picture
from solver.pages.pictures import picture
from solver.studies.rows import Row, merged

# The colours of `saddle serve`. Bets darken as they grow.
PASSIVE = {"fold": "#3672b9", "check": "#93c9bd", "call": "#93c9bd"}
BETS = ("#f7dc7c", "#f3b34c", "#ec8d42", "#cb4f24", "#a42c42", "#74305f")
INK = "#56606b"
MOST_BARS = 24  # that still have room for a label each


def groups_picture(key: str, rows: Sequence[Row], place: Place) -> Picture:
    """Each row's strategy, and its share or, if the rows are too many to name, its equity against its EV."""
    if len(rows) <= MOST_BARS:
        panels = [("Strategy", partial(_bars, rows, place)), ("Share", partial(_shares, rows))]
    else:
        panels = [("Strategy", partial(_bands, key, rows, place)), ("Equity and EV", partial(_dots, rows))]
    return picture(key, f"The strategy by {key}", panels)


def cards_picture(rows: Sequence[Row], place: Place) -> Picture:
    """Grids of ranks by suits: the equity, the EV, the share and each action's frequency."""
    figures = [
        ("Equity, %", [100 * row.equity for row in rows], ".1f"),
        ("EV, chips", [row.ev for row in rows], ".4g" if max(abs(row.ev) for row in rows) >= 100 else ".2f"),
        ("Share, %", [100 * row.share for row in rows], ".2f"),
    ]
    for number, action in enumerate(place.decision.actions):
        figures.append((f"{action}, %", [100 * row.frequency[number] for row in rows], ".0f"))
    cards = [row.name for row in rows]
    panels = [(title, partial(_grid, cards, values, form)) for title, values, form in figures]
    return picture("cards", "Equity, EV, share and frequencies by card", panels)


def _colours(place: Place) -> list[str]:
    bets = sum(verb not in PASSIVE for verb in place.verbs)
    shades = iter(np.linspace(0, len(BETS) - 1, bets + 2)[1:-1].round().astype(int).tolist())
    return [PASSIVE.get(verb) or BETS[next(shades)] for verb in place.verbs]


def _legend(place: Place, axes: Axes) -> None:
    actions, patches = place.decision.actions, [Patch(color=colour) for colour in _colours(place)]
    axes.figure.legend(patches, actions, loc="outside upper center", ncols=min(len(actions), 7))


def _label_rows(rows: Sequence[Row], axes: Axes) -> None:
    """Names the bars from the top down. A few bars are no thicker than six would be."""
    spare = max(6 - len(rows), 0) / 2
    axes.set_yticks(range(len(rows)), [row.name for row in rows])
    axes.set_ylim(len(rows) - 0.5 + spare, -0.5 - spare)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.grid(False)


def _bars(rows: Sequence[Row], place: Place, axes: Axes) -> None:
    left = np.zeros(len(rows))
    for frequency, colour in zip(np.array([row.frequency for row in rows]).T, _colours(place), strict=True):
        axes.barh(range(len(rows)), frequency, left=left, color=colour, edgecolor="white", linewidth=0.5)
        left += frequency
    axes.set_xlim(0, 1)
    _label_rows(rows, axes)
    _legend(place, axes)


def _shares(rows: Sequence[Row], axes: Axes) -> None:
    axes.barh(range(len(rows)), [row.share for row in rows], color=INK)
    _label_rows(rows, axes)


def _bands(key: str, rows: Sequence[Row], place: Place, axes: Axes) -> None:
    """A column for each row, as wide as its share, sorted by how often it takes the first action."""
    rows = sorted(rows, key=lambda row: row.frequency)
    edges = np.cumsum([0, *(row.share for row in rows)])
    frequencies = np.array([row.frequency for row in [*rows, rows[-1]]]).T
    axes.stackplot(edges, frequencies, colors=_colours(place), step="post", linewidth=0)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=f"{key}s by share, sorted by {place.decision.actions[0]}")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    _legend(place, axes)


def _dots(rows: Sequence[Row], axes: Axes) -> None:
    whole, size = merged("all", rows), 22 if len(rows) < 200 else 5
    axes.scatter([row.equity for row in rows], [row.ev for row in rows], size, INK, alpha=0.6, linewidths=0)
    axes.scatter(whole.equity, whole.ev, 90, BETS[3], marker="+", label="average")
    axes.set(xlabel="equity", ylabel="EV, chips")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=True)


def _grid(cards: Sequence[str], values: Sequence[float], form: str, axes: Axes) -> None:
    ranks = [rank for rank in RANKS[::-1] if any(card[0] == rank for card in cards)]
    suits = [suit for suit in SUITS if any(card[1] == suit for card in cards)]
    texts = [format(round(value, 6) + 0.0, form) for value in values]
    shown = np.array(list(map(float, texts)))  # so that equal figures have one colour
    shades, grid = (shown - shown.min()) / (np.ptp(shown) or 1), np.full((len(ranks), len(suits)), np.nan)
    for card, text, shade in zip(cards, texts, shades, strict=True):
        row, column = ranks.index(card[0]), suits.index(card[1])
        grid[row, column] = shade
        axes.text(column, row, text, ha="center", va="center", size=8, color="w" if shade > 0.6 else "k")
    axes.imshow(grid, cmap="Blues", vmin=-0.12, vmax=1.05, aspect="auto")
    axes.set_xticks(range(len(suits)), ["♠♥♦♣"[SUITS.index(suit)] for suit in suits], size=12)
    axes.set_yticks(range(len(ranks)), ranks)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)
