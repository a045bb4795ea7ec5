import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abstractions import InputError, load
from abstractions.formats.general import efg
from abstractions.general.tree import CHANCE, LEAF
from tests.trees import lp_value, trees

HEADER = 'EFG 2 R "" { "A" "B" }\n'
GUESS = """EFG 2 R "a \\"guess\\", {really}" { "Hider" "Seeker" } "two
lines"
p "" 1 1 "hide" { "left" "right" } 0
  p "" 2 1 "seek" { "left" "right" } 0
    t "" 1 "found" { -2, 2 }
    t "" 2 "safe" { 1, -1 }
  p "" 2 1 0
    t "" 2
    t "" 3 "found" { -1, 1 }
"""


def read(body):
    return efg.read("game", HEADER + body)


def choice(*payoffs):
    """Player 1 chooses among the leaves."""
    leaves = "".join(f'\nt "" {number} "" {{ {pair} }}' for number, pair in enumerate(payoffs, 1))
    return read('p "" 1 1 "" { ' + '"" ' * len(payoffs) + "} 0" + leaves)


def lottery(*chances):
    """Chance's move k pays k."""
    leaves = "".join(f' t "" {k} "" {{ {k} -{k} }}' for k in range(1, len(chances) + 1))
    return read('c "" 1 "" { ' + "".join(f'"" {chance} ' for chance in chances) + "} 0" + leaves)


@settings(max_examples=60)
@given(trees())
def test_random_trees_have_the_value_of_their_normal_form(tree):
    assert lp_value(efg.read("game", tree.text)) == pytest.approx(tree.value, abs=1e-9)


@pytest.mark.parametrize(
    "change",
    [
        str,
        str.rstrip,
        str.lower,
        str.upper,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", " ").replace(" ", "\t "),
        lambda text: text.replace("{ ", "{").replace(" }", "}").replace(", ", ","),
        lambda text: text.replace(",", "").replace(" R ", " D "),
        lambda text: text.replace("1 }", "1, }").replace('" "right', '", "right'),
        lambda text: text.replace('"two\nlines"', ""),
        lambda text: re.sub(r'"(hide|seek|found|safe)"', "", text),
        lambda text: text.replace("-2, 2", "-20e-1 +2.").replace("1, -1", ".1E1 -3/3"),
    ],
)
def test_every_way_to_write_a_game_gives_its_value(change, tmp_path):
    (tmp_path / "guess.EFG").write_bytes(change(GUESS).encode())
    assert lp_value(load(tmp_path / "guess.EFG")) == pytest.approx(-1 / 5)


def test_sets_keep_their_labels_and_come_in_order_of_appearance():
    game = read(
        r'p "" 1 9 "ninth" { "" "" } 0 p "" 1 2 "say \"{hi}\", \d" { "x" "x" "é" } 0 t "" 0 t "" 0 t "" 0 '
        'c "" 1 "" { "heads" 1 "tails" 0 } 0 t "" 0 t "" 1 "" { 4 -4 }'
    )
    first, second = game.players
    assert first.labels == ["ninth", r'say "{hi}", \d']
    assert first.actions == ["", "", "x", "x", "é"]
    assert (first.parents.tolist(), first.counts.tolist(), len(second.counts)) == ([0, 1], [2, 3], 0)
    assert game.tree.parent.tolist() == [-1, 0, 1, 1, 1, 0, 5, 5]
    assert game.tree.owner.tolist() == [0, 0, LEAF, LEAF, LEAF, CHANCE, LEAF, LEAF]
    assert (game.tree.outcomes, game.nonzeros, game.payoff_range) == (["heads", "tails"], 0, (0, 4))


def test_outcomes_add_up_along_the_path():
    game = read('p "" 1 1 "" { "" "" } 1 "" { 5 0 } t "" 2 "" { 1 -1 } p "" 2 1 "" { "" } 2 t "" 2')
    assert game.tree.payoff[game.tree.owner == LEAF].tolist() == [6, 7]


def test_a_chance_set_may_be_repeated_in_full_or_by_number():
    coin = '1 "" { "" 1/4 "" 3/4 } 0'
    game = read(f'c "" {coin} c "" 1 0 t "" 1 "" {{ 16 -16 }} t "" 0 c "" {coin} t "" 1 t "" 0')
    assert lp_value(game) == pytest.approx(4)


@pytest.mark.parametrize("chances", [["0.333333"] * 3, [".333"] * 3, ["0.167"] * 6, ["0.000333"] * 3000])
def test_rounded_probabilities_are_rescaled(chances):
    assert lottery(*chances).payoff.sum() == pytest.approx((len(chances) + 1) / 2, rel=1e-13)


@pytest.mark.parametrize("chances", [(0.5, 0.49), ("1/2", "499/1000"), (1.5, -0.5), (0, 0), (50, 50)])
def test_other_probabilities_are_refused(chances):
    with pytest.raises(InputError, match="line 2, column 11: Expected probabilities"):
        lottery(*chances)


@pytest.mark.parametrize(
    "payoffs",
    [
        ("10000000000000000000 -10000000000000000000", "1 -1"),
        ("3e-12 -2e-12", "1e-12 0"),
        ("0.333333 0.666666", "1 0"),
        ("1/3 -0.333333", "-2/3 0.666667"),
        ("0.1 0.2", "0.3 0"),
        ("12 4", "-4 20"),
    ],
)
def test_constant_sums_are_accepted_at_any_scale(payoffs):
    first = [pair.split()[0].partition("/") for pair in payoffs]
    expected = [float(above) / float(below or 1) for above, _, below in first]
    assert choice(*payoffs).payoff.toarray()[1:, 0].tolist() == expected


@pytest.mark.parametrize(
    "payoffs",
    [
        ("1 1", "1 -1", "1e19 -1e19"),
        ("3e-12 -3e-12", "1e-12 1e-12"),
        ("1000000 -999999", "0 0"),
        ("1000000.5 1000000.5", "1000001.5 1000001.5"),
        ("1.001 -1", "0 0"),
    ],
)
def test_general_sums_are_refused_at_any_scale(payoffs):
    with pytest.raises(InputError, match=r"general-sum.* at line 3, column 1, but to .* at line 4"):
        choice(*payoffs)


@pytest.mark.parametrize(
    "body",
    [
        'p "" 1 1 "" { "l" "r" } 0\np "" 1 2 "" { "" } 0 t "" 0\np "" 1 2 0 t "" 0',  # forgets an action
        'p "" 2 1 "" { "l" } 0\np "" 1 1 "" { "" "" } 0 t "" 0\np "" 1 1 0 t "" 0 t "" 0',  # absent-minded
        'c "" 1 "" { "" 1 "" 0 } 0 p "" 1 1 "" { "" } 0\np "" 1 3 "" { "" } 0 t "" 0 p "" 1 2 "" { "" } 0\n'
        'p "" 1 3 0 t "" 0',  # forgets what chance did
    ],
)
def test_imperfect_recall_is_refused_with_both_nodes(body):
    with pytest.raises(InputError, match=r"imperfect recall.*player 1.*line 3, column 1.*line 4, column 1"):
        read(body)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("EFG", "NFG", "line 1, column 1: Expected EFG"),
        ("EFG 2", "EFG 3", "line 1, column 5: Expected the version, 2, but found '3'"),
        ('"Seeker"', '"Seeker" "Third"', r"3 players \(named on line 1\)"),
        ('p "" 1 1', 'p "" 3 1', "line 3, column 6: Expected the player, 1 or 2"),
        ('"right" } 0\n  p', '"right" 0\n  p', "line 3, column 34: Expected an action's name in quotes, or"),
        ('"hide" { "left" "right" }', "{ }", "line 3, column 12: Expected an action's name"),
        ("-2, 2", "-2", "line 5, column 25: Expected player 2's payoff, but found '}'"),
        ("-2, 2", "-2,5 2,5", "line 5, column 27: Expected '}' after the two payoffs"),
        ("-2, 2", "-2x, 2", "line 5, column 22: Expected player 1's payoff, but found '-2x'"),
        ("-2, 2", "nan, 2", "line 5, column 22: Expected player 1's payoff"),
        ("-2, 2", "-2, 1/0", "line 5, column 26: Expected a fraction that does not divide by zero"),
        ("-2, 2", "1e999999999, 2", "line 5, column 22: Expected a number no larger than"),
        ("-2, 2", "9" * 400 + "/1, 2", "line 5, column 22: Expected a number no larger than"),
        ("-2, 2", "1/" + "9" * 5000 + ", 2", "line 5, column 22: Expected a fraction with fewer digits"),
        ('p "" 2 1 0', 'p "" 2 2 0', "line 7, column 10: Information set 2 is new here"),
        ('p "" 2 1 0', 'p "" 2 1 "" { "only" } 0', "line 7, column 15: Expected 2 actions"),
        ('p "" 2 1 0', 'p "" 2 1 "" { "right" "left" } 0', "line 7, column 15: .* in another order"),
        ('p "" 2 1 0', 'c "" 1 0', "line 7, column 8: Chance's information set 1 is new here"),
        ('t "" 2\n', 't "" 7\n', "line 8, column 10: Outcome 7 is new here"),
        ('t "" 2\n', 't "" 2 "" { 5 -5 }\n', "line 8, column 10: Outcome 2 had other payoffs"),
        ('t "" 2\n', 't "" 0 "" { 5 -5 }\n', "line 8, column 15: Outcome 0 stands for none"),
        ('t "" 2\n', "", r"Expected a node \(c, p or t\) for a move of the node at line 7, column 3"),
        ('t "" 2\n', 't "" 2 t "" 2\n', "line 9, column 5: Expected the end of the file"),
        ('3 "found"', '3 "found', "line 9, column 12: .* a quote that is never closed"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_name_the_place_and_what_was_expected(old, new, message):
    with pytest.raises(InputError, match=message):
        efg.read("game", GUESS.replace(old, new, 1))


@settings(max_examples=300)
@given(st.integers(0, len(GUESS)), st.integers(0, 9), st.text('"{},/.-0127 \\cpte\n', max_size=3))
def test_a_damaged_file_is_a_game_or_an_input_error(at, cut, extra):
    try:
        game = efg.read("game", GUESS[:at] + extra + GUESS[at + cut :])
    except InputError as error:
        assert "line" in str(error)
    else:
        assert np.isfinite(game.payoff.data).all()


def test_a_tree_ten_thousand_moves_deep_loads():
    steps = [f'p "" {1 + k % 2} {k} "" {{ "stop" "go" }} 1 "" {{ 1 -1 }} t "" 0 ' for k in range(10_000)]
    game = read("".join(steps) + 't "" 0')
    assert (game.infosets, game.payoff_range) == ((5000, 5000), (1, 10_000))


def test_a_short_file_cannot_ask_for_many_nodes():
    with pytest.raises(InputError, match="too short"):
        read('p "" 1 1 "" { ' + '"" ' * 1000 + "} 0 " + 'p "" 1 1 0 ' * 1000)


def test_the_size_limit_counts_nodes():
    assert efg.read("game", GUESS, 7).sequences == (3, 3)
    with pytest.raises(InputError, match=r"7 nodes.*--size-limit"):
        efg.read("game", GUESS, 6)
