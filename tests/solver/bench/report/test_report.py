import csv
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from solver.bench.peers import PEERS
from solver.bench.report import comparisons, plots, tables, words
from solver.bench.report.drawing import LINE_STYLES, LineStyles
from solver.bench.report.files import write_report
from solver.bench.results import Results
from solver.bench.suites.named import Suite
from solver.methods import METHODS
from solver.pages.document import Best, Picture, Table


def lines(section, rows):
    return [line for block in section(rows) if isinstance(block, Table) for line in block.rows]


def test_dcfr_is_set_against_the_fastest_cfr(row):
    rows = [
        row("dcfr", (0.01, 1), (0.02, 1e-3), (5, 1e-6)),
        row("openspiel", (1, 1), (9, 1e-3)),
        row("liteefg", (1, 1), (3, 5e-4)),
        row("liteefg:cfr+", (1, 1), status="time_limit"),
    ]
    _, certain, *_ = comparisons.against_peers(rows[:3])
    _, bounded, *_ = comparisons.against_peers(rows)
    assert "1e-3 in 20 ms. The fastest CFR among the peers, liteefg, takes 3 s: 150×" in certain.text
    assert "peers takes > 1 s: > 50×" in bounded.text
    assert [line[-1] for line in lines(comparisons.against_peers, rows)] == ["450×", "150×", "> 50×"]


def test_a_peer_that_failed_gives_no_ratio(row):
    rows = [row("ipm", (1, 1e-6)), row("highs", status="failed", seconds=50)]
    assert lines(comparisons.against_peers, rows)[0][-1] == "failed"


def test_losses_are_listed(row):
    rows = [
        row("ipm", (1.05, 1e-6), peak_bytes=900_000_000),
        row("lp", status="time_limit", seconds=4),
        row("clarabel", (1, 1e-6), peak_bytes=200_000_000),
    ]
    assert lines(comparisons.losses, rows) == [
        ["leduc", "ipm", "clarabel", "peak memory", "900 MB", "200 MB"],
        ["leduc", "lp", "clarabel", "time to 1e-6", "> 4 s", "1 s"],
    ]


def test_the_crossover_is_the_last_lead_of_a_first_order_method(row):
    rows = [
        row("ipm", (1, 1), (2, 1e-2), (3, 1e-6)),
        row("dcfr", (0.1, 1), (2.5, 1e-3), (4, 1e-4)),
        row("egt", (5, 0.1)),
        row("cfr+", (0.5, 1e-2)),
    ]
    assert lines(comparisons.crossovers, rows) == [["leduc", "1e-3 at 2.5 s", "never ahead", "< 1e-2"]]


def test_times_to_gaps_mark_bounds_and_the_quickest(row):
    rows = [row("dcfr", (1, 1), (2, 0.1), gap=0.01, status="time_limit"), row("highs", (3, 0), gap=0.01)]
    dcfr, highs = lines(tables.times_to_gaps, rows)
    assert (dcfr, highs) == (["dcfr", "2 s", "> 2 s"], ["highs", "≤ 3 s", "3 s"])
    assert [isinstance(cell, Best) for cell in (*dcfr[1:], *highs[1:])] == [True, False, False, True]


def test_growth_needs_three_decks_of_one_game(row):
    rows = [row("ipm", (n, 0), game=f"leduc:ranks={n}", ranks=n, sequences=n**3) for n in (4, 5, 6)]
    assert sum(isinstance(block, Picture) for block in plots.growth(rows)) == 1
    rows[0] = replace(rows[0], run=replace(rows[0].run, game="leduc:ranks=4,cap=3"))
    assert not list(plots.growth(rows))


def test_each_method_has_one_colour_and_marker_of_its_own(row):
    styles = [LINE_STYLES[name] for name in (*METHODS, *PEERS)]
    assert all(len(set(column)) == len(styles) for column in zip(*styles, strict=True))
    plain, tuned = LineStyles([row("dcfr"), row("dcfr:alpha=2")]).lines.values()
    assert plain["color"] == tuned["color"]
    assert plain["linestyle"] != tuned["linestyle"]


def test_a_users_text_stays_text(row, tmp_path):
    text = r'=1+1 <script src="x"> a|b *c* [d](e) $\frac$ &lt;'
    rows = [row(text, (1, 1), (2, 0.1), game=text, source=text, note=f"{text}\n# x")]
    files = write_report(Suite("custom", "", ()), Results("custom", {}, rows), tmp_path)
    escaped = r"=1+1 &lt;script src=&quot;x&quot;&gt; a|b *c* [d](e) $\frac$ &amp;lt;"
    rendered = MarkdownIt().enable("table").render(files["summary"].read_text("utf-8"))
    for page in (files["report"].read_text("utf-8"), rendered):
        assert f">{escaped}</td>" in page
        assert "<script" not in page
    assert set(re.findall(r'(?:src|srcset|href)="(data:|.)', files["report"].read_text("utf-8"))) == {
        "data:",
        "#",
    }
    for kind in ("runs", "histories"):
        with files[kind].open(encoding="utf-8", newline="") as file:
            assert next(csv.DictReader(file))["game"] == f"'{text}"


@pytest.mark.parametrize(
    ("spell", "number", "text"),
    [
        (words.seconds, 0.99996, "1 s"),
        (words.seconds, 0.01234, "12.3 ms"),
        (words.seconds, 1234.5, "1,234 s"),
        (words.gap, 9.99e-7, "1e-6"),
        (words.gap, 0.0, "0"),
        (words.gap, 12.34, "12.3"),
    ],
)
def test_figures(spell, number, text):
    assert spell(number) == text
