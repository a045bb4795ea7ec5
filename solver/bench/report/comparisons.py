"""The sections that set one run against another."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from solver.bench.peers import PEERS
from solver.bench.report import words
from solver.bench.report.document import Block, Heading, Paragraph, Table, by_game
from solver.bench.runs import Row
from solver.driver.result import Point

REGRET_GAP = 1e-3  # at which the regret methods are compared
NOISE = 1.1  # a smaller ratio is a draw


class Duel(NamedTuple):
    """A peer and a method that does the same job, on one game."""

    ours: Row
    peer: Row

    @property
    def gap(self) -> float:
        regret = self.ours.run.name not in ("ipm", "lp")
        return max(self.ours.run.gap, self.peer.run.gap, REGRET_GAP if regret else 0)

    @property
    def ratio(self) -> str:
        """The peer's time over ours."""
        seconds, theirs = self.ours.time_to(self.gap) or math.inf, self.peer.time_to(self.gap)
        if theirs is not None:
            return words.ratio(theirs / seconds)
        if self.peer.status == "time_limit" and self.peer.seconds:
            return f"> {words.ratio(self.peer.seconds / seconds)}"
        return words.status(self.peer)


def duels(rows: Sequence[Row]) -> Iterator[Duel]:
    """Rows from files take no part, since they may come from another machine."""
    for runs in by_game(row for row in rows if not row.source).values():
        for peer in (row for row in runs if row.run.name in PEERS):
            yield from (
                Duel(ours, peer) for ours in runs if ours.run.name in PEERS[peer.run.name].counterparts
            )


def against_peers(rows: Sequence[Row]) -> Iterator[Block]:
    """Each peer against the method of Saddle that a user would take in its place."""
    main = [
        duel for duel in duels(rows) if duel.ours.run.name in ("ipm", "dcfr") and duel.ours.time_to(duel.gap)
    ]
    if main:
        yield Heading("Against the peers")
        yield from _regret_headlines([duel for duel in main if duel.ours.run.name == "dcfr"])
        yield Paragraph(
            "The ratio is the peer's time over Saddle's, to the same certified gap. Where a peer was "
            "stopped before it got there, its time and the ratio are lower bounds."
        )
        header = ["game", "peer", "method", "gap", "peer's time", "Saddle's time", "ratio"]
        yield Table(header, [_duel_line(duel) for duel in main], 3)


def _duel_line(duel: Duel) -> list[str]:
    (ours, peer), gap = duel, duel.gap
    times = time_cell(peer, gap), time_cell(ours, gap)
    return [ours.run.game, peer.label, ours.label, words.gap(gap), *times, duel.ratio]


def _regret_headlines(regret: Sequence[Duel]) -> Iterator[Block]:
    """A peer that was stopped early might have been the fastest, so its bound counts as its time."""
    timed = [duel for duel in regret if duel.peer.time_to(duel.gap) or duel.peer.status == "time_limit"]
    for game in dict.fromkeys(duel.ours.run.game for duel in timed):
        closest = min(
            (duel for duel in timed if duel.ours.run.game == game),
            key=lambda duel: duel.peer.time_to(duel.gap) or duel.peer.seconds or 0.0,
        )
        _, peer, ours, gap, theirs, seconds, ratio = _duel_line(closest)
        who = f", {peer}," if closest.peer.time_to(closest.gap) else ""
        yield Paragraph(
            f"On {game}, {ours} reaches a gap of {gap} in {seconds}. The fastest CFR among the peers{who} "
            f"takes {theirs}: {ratio} as long."
        )


def losses(rows: Sequence[Row]) -> Iterator[Block]:
    pairs = list(duels(rows))
    lines = [
        [duel.ours.run.game, duel.ours.label, duel.peer.label, *loss]
        for duel in pairs
        for loss in _losses(duel)
    ]
    if pairs:
        yield Heading("Where Saddle loses")
        test = "beats a method that does the same job by more than a tenth, in time or in memory"
        yield Paragraph(f"Every case in which a peer {test}." if lines else f"In these runs no peer {test}.")
    if lines:
        yield Table(["game", "method", "peer", "measure", "Saddle", "peer's"], lines, 4)


def crossovers(rows: Sequence[Row]) -> Iterator[Block]:
    games = {}
    for game, runs in by_game(row for row in rows if row.iterations).items():
        if ipm := next((row for row in runs if row.run.name == "ipm"), None):
            others = (row for row in runs if row.run.name not in ("ipm", "lp", *PEERS))
            games[game] = {row.label: _crossover_cell(ipm, row) for row in others}
    if labels := list(dict.fromkeys(label for cells in games.values() for label in cells)):
        yield Heading("Where the interior point overtakes")
        yield Paragraph(
            "The smallest gap that each first-order method reaches before ipm does, and when. For any "
            "smaller gap, ipm is the quicker. A method that was still ahead when it stopped has only a bound."
        )
        lines = [
            [game, *(cells.get(label, words.NOTHING) for label in labels)] for game, cells in games.items()
        ]
        yield Table(["game", *labels], lines)


def last_lead(ipm: Row, other: Row) -> Point | None:
    """The last certificate of `other` whose gap `ipm` is known to have reached only later."""
    ended = ipm.history[-1].seconds
    ahead = (p for p in reversed(other.history) if p.iteration and p.seconds < (ipm.time_to(p.gap) or ended))
    return next(ahead, None)


def only_a_bound(row: Row, gap: float) -> bool:
    """Whether a solver passed `gap` unseen, on the way to its one answer."""
    return gap > row.run.gap and sum(point.iteration > 0 for point in row.history) == 1


def time_cell(row: Row, gap: float) -> str:
    """The time to `gap`, or a bound on it."""
    if (seconds := row.time_to(gap)) is not None:
        return f"{'≤ ' if only_a_bound(row, gap) else ''}{words.seconds(seconds)}"
    return f"> {words.seconds(row.seconds)}" if row.status == "time_limit" else words.NOTHING


def _losses(duel: Duel) -> Iterator[list[str]]:
    (ours, peer), gap = duel, duel.gap
    if (theirs := peer.time_to(gap)) is None:
        return
    seconds = ours.time_to(gap) or (ours.seconds if ours.status == "time_limit" else math.inf)
    if (seconds or 0) > NOISE * theirs:
        cell = time_cell(ours, gap)
        yield [
            f"time to {words.gap(gap)}",
            words.status(ours) if cell == words.NOTHING else cell,
            time_cell(peer, gap),
        ]
    if ours.peak_bytes and peer.peak_bytes and ours.peak_bytes > NOISE * peer.peak_bytes:
        yield ["peak memory", words.size(ours.peak_bytes), words.size(peer.peak_bytes)]


def _crossover_cell(ipm: Row, other: Row) -> str:
    if (point := last_lead(ipm, other)) is None:
        return "never ahead"
    open_ended = point == other.history[-1] or ipm.time_to(point.gap) is None
    return (
        f"< {words.gap(point.gap)}"
        if open_ended
        else f"{words.gap(point.gap)} at {words.seconds(point.seconds)}"
    )
