"""The commands on hold'em spots, with and without locks."""

import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[4] / "examples"
RIVER, LOCKED, TURN = (EXAMPLES / f"{name}.toml" for name in ("river", "river-locked", "turn"))


def test_a_locked_spot_says_so_with_its_shares_of_the_pot(saddle):
    solved = saddle(f"solve {LOCKED} --gap 1e-8 --out a.saddle").out
    saddle("export a.saddle --out a.csv")
    for text in (solved, saddle(f"evaluate a.csv --game {LOCKED}").out):
        assert re.search(r"ev, player 1 +45.000000 chips, or 75.00% of the pot", text)
        assert "the certificate is for the locked game" in text
    assert "the certificate is for the locked game" in saddle(f"info {LOCKED}").out
    assert "locks" not in saddle(f"evaluate uniform --game {RIVER}").out


def test_a_match_gives_each_seats_share_of_the_pot(saddle):
    saddle(f"solve {RIVER} --gap 1e-8 --out a.saddle")
    for command in ("match a.saddle a.saddle", "exploit a.saddle"):
        assert re.search(r"as player 2 .* an ev of 20.000000 chips", saddle(command).out)
        assert saddle(f"{command} --json").json["seats"] == pytest.approx([10, -10], abs=1e-7)


def test_info_lists_the_betting_tree(saddle):
    sizes = saddle(f"info {RIVER} --json").json
    assert (sizes["decisions"], sizes["leaves"]) == (4, 5)
    assert re.search(r"\n    call / river +232 +1  check, bet 116, all-in\n", saddle(f"info {TURN}").out)


def test_a_long_tree_is_cut(saddle, tmp_path):
    lines = 'game = "holdem"', 'board = "2c4d7h9s"', "pot = 60", "stack = 900", 'ranges = ["AA", "KK"]'
    (tmp_path / "deep.toml").write_text("\n".join(lines))
    whole = saddle("info deep.toml --json").json["decisions"]
    assert f"the earliest 40 of {whole} decisions" in saddle("info deep.toml").out


SMALL = 'game = "holdem"\nboard = "2c4d7h9sJd"\npot = 60\nstack = 30\nranges = ["AA,33", "KK"]\n'


def test_a_match_names_what_differs_between_two_spots(saddle):
    for name, text in {"plain": SMALL, "raked": SMALL + 'rake = { rate = "5%", cap = 3 }'}.items():
        Path(f"{name}.toml").write_text(text)
        saddle(f"solve {name}.toml --method dcfr --out {name}.saddle")
    assert saddle("match plain.saddle raked.saddle").refused("differ in rake", "GAME.toml")
    assert "exploitability" in saddle("exploit raked.saddle").out
    assert saddle("matrices raked.toml --out form.npz").refused("rake")


@pytest.mark.parametrize(
    ("more", "cure"),
    [
        ('add_lines = [["bet 50%"]]', "each bet in chips"),
        ('[[lock]]\nhistory = ""\nstrategy = { check = 1 }\nrake = "5%"', "above the first [[lock]]"),
    ],
)
def test_misplaced_settings_get_their_cure(saddle, more, cure):
    Path("spot.toml").write_text(SMALL + more)
    assert saddle("info spot.toml").refused(cure)
