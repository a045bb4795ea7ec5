from pathlib import Path

import pytest

from tests.solver.strategy.general.helpers import BLUFF, PENNIES


def write_matrix(*payoffs):
    """By columns, as Gambit lists them."""
    cells = " ".join(f"{payoff!r} {-payoff!r}" for payoff in payoffs)
    Path("m.nfg").write_text(f'NFG 1 R "" {{ "A" "B" }} {{ 2 2 }} {cells}')


def test_every_command_works_once_the_source_is_gone(saddle):
    Path("g.efg").write_text(PENNIES)
    solved = saddle("solve g.efg --gap 1e-9 --out g.saddle")
    assert "+0.14285714" in solved.out and "#1: 42.9, #2: 57.1" in solved.out
    assert "chips" not in solved.out + solved.err
    Path("g.efg").unlink()
    assert saddle("export g.saddle --out g.csv").code == 0
    assert saddle("export g.saddle --out g.txt --format gambit").code == 0
    assert saddle("evaluate g.csv").refused("--game")
    for name in ("g.saddle", "g.csv --base g.saddle", "g.txt --base g.saddle"):
        assert saddle(f"evaluate {name} --json").json["value"] == pytest.approx(1 / 7)
    assert saddle("match g.saddle uniform --json").json["seats"] == pytest.approx([1 / 7, -1 / 7])
    assert saddle("exploit g.saddle --out best.saddle --json").json["value"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("scale", "shown"), [(1e19, "+1.42857"), (1e-12, "+1.42857"), (1, "+0.142857")])
def test_figures_are_readable_at_any_scale(saddle, scale, shown):
    write_matrix(*(scale * payoff for payoff in (3, -2, -1, 1)))
    line = next(line for line in saddle("solve m.nfg").out.splitlines() if line.startswith("value"))
    assert line.split()[1].startswith(shown[:7]) and len(line.split()[1]) < 20
    assert float(line.split()[1]) == pytest.approx(scale / 7, rel=1e-4)


@pytest.mark.parametrize("command", ["solve", "info"])
def test_a_matrix_game_has_pure_bounds(saddle, command):
    for payoffs, wanted in (((3, -2, -1, 1), [-1, 1, False]), ((2, 1, 3, 0), [2, 2, True])):
        write_matrix(*payoffs)
        figures = saddle(f"{command} m.nfg --json").json
        assert [figures[key] for key in ("maxmin", "minmax", "saddle_point")] == wanted
        assert f"saddle point      {'yes' if wanted[2] else 'no'}" in saddle(f"{command} m.nfg").out


def test_info_keeps_its_keys(saddle):
    Path("g.efg").write_text(BLUFF)
    figures = saddle("info g.efg --json").json
    assert figures.keys() == saddle("info kuhn --json").json.keys()
    assert (figures["sequences"], figures["infosets"], figures["classes"]) == ([7, 4], [3, 1], [])


@pytest.mark.parametrize(
    "line",
    ["solve", "info", "evaluate uniform --game", "exploit uniform --game", "match uniform uniform --game"],
)
def test_the_size_limit_is_an_option(saddle, line):
    Path("g.efg").write_text(BLUFF)
    assert saddle(f"{line} g.efg --size-limit 5").refused("too large", "--size-limit")
    assert saddle(f"{line} g.efg --size-limit 1e3").code == 0


def test_control_characters_never_reach_the_terminal(saddle):
    Path("g\x1b.efg").write_text(BLUFF.replace("High", "\x1b[2J\x9b").replace("call", "[red]\a"), "utf-8")
    outcomes = [saddle(line, "g\x1b.efg") for line in ("solve", "info", "exploit uniform --game", "evaluate")]
    assert all(each.isprintable() for _, out, err in outcomes for each in (out + err).split("\n"))
    assert r"\x1b[2J\x9b" in outcomes[0].out and r"[red]\x07" in outcomes[0].out


def test_an_export_does_not_replace_the_game(saddle):
    Path("g.efg").write_text(BLUFF)
    assert saddle("export uniform --game g.efg --format gambit --out g.efg").refused("overwrite")
