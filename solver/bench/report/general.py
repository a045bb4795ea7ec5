"""The sections of the suite `general`."""

from collections.abc import Iterator, Sequence

from solver.bench.report import words
from solver.bench.report.comparisons import Duel, duels, time_cell
from solver.bench.report.document import Block, Heading, Paragraph, Table, by_game
from solver.bench.runs import Row


def against_cvxpy(rows: Sequence[Row]) -> Iterator[Block]:
    lines = []
    for game, runs in by_game(row for row in rows if not row.source).items():
        named = {row.label: row for row in runs}
        if {"ipm", "lp"} <= named.keys() and (duel := Duel(named["ipm"], named["lp"])).ours.time_to(duel.gap):
            times = time_cell(duel.peer, duel.gap), time_cell(duel.ours, duel.gap)
            lines.append([game, words.whole(duel.ours.sequences), words.gap(duel.gap), *times, duel.ratio])
    if lines:
        yield Heading("The interior point against Clarabel through cvxpy")
        yield Paragraph("That is the method lp. The peer clarabel, further down, is called without cvxpy.")
        yield Table(["game", "sequences", "gap", "lp", "ipm", "ratio"], lines)


def iteration_speeds(rows: Sequence[Row]) -> Iterator[Block]:
    lines = []
    for ours, peer in duels(rows):
        if ours.run.name == "dcfr" and ours.iterations and peer.iterations:
            theirs, mine = (row.history[-1].seconds / row.history[-1].iteration for row in (peer, ours))
            times = words.seconds(theirs), words.seconds(mine)
            lines.append([ours.run.game, peer.label, *times, words.ratio(theirs / mine)])
    if lines:
        yield Heading("An iteration of CFR")
        yield Paragraph(
            "The mean time to update both players, on the same game with nothing merged. That of dcfr "
            "includes its start and its certificates, and a peer's does not."
        )
        yield Table(["game", "peer", "peer's time", "dcfr", "ratio"], lines, 2)
