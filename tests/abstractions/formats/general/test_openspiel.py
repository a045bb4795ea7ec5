import re
import sys

import pytest

from abstractions import InputError, load
from abstractions.formats.general.openspiel import estimate_nodes, load_game
from tests.trees import lp_value

pyspiel = pytest.importorskip("pyspiel")

REPEATED = "repeated_game(stage_game=matrix_brps(),num_repetitions=2)"
HOLDEM = (
    "universal_poker(betting=limit,numPlayers=2,numRounds=4,blind=10 5,raiseSize=10 10 20 20,"
    "firstPlayer=2 1 1 1,maxRaises=3 4 4 4,numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1)"
)


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("kuhn_poker", -1 / 18),
        ("leduc_poker", -0.085606424078),
        ("liars_dice( dice_sides = 3 )", 1 / 9),
        ("matrix_rps", 0),
        (REPEATED, 0),
        ("goofspiel(num_cards=3,imp_info=True)", 0),
        ("nim(pile_sizes=1;2;3,is_misere=False)", -1),
        ("markov_soccer(horizon=2)", 0),  # has no information states
    ],
)
def test_games_have_their_known_values(spec, value):
    game = load(f"OpenSpiel:{spec}")
    assert (game.name, lp_value(game)) == (f"openspiel:{spec}", pytest.approx(value, abs=1e-9))


@pytest.mark.parametrize("spec", ["kuhn_poker", "matrix_rps", "goofspiel(num_cards=3)", REPEATED])
def test_labels_and_action_numbers_are_those_of_a_tabular_policy(spec):
    table = pyspiel.UniformRandomPolicy(pyspiel.load_game_as_turn_based(spec)).policy_table()
    ours = {}
    for own in load(f"openspiel:{spec}").players:
        ids = iter(own.ids.tolist())
        ours |= {key: [next(ids) for _ in range(n)] for key, n in zip(own.labels, own.counts, strict=True)}
    assert ours == {key: [action for action, _ in mix] for key, mix in table.items()}


def test_a_simultaneous_move_is_not_seen_but_earlier_ones_are():
    for spec in (REPEATED, f"turn_based_simultaneous_game(game={REPEATED})"):
        game = load(f"openspiel:{spec}")
        assert (game.infosets, game.players[1].actions[:3]) == ((10, 10), ["Rock", "Paper", "Scissors"])


def test_open_play_with_forgetful_strings_goes_by_history():
    game = load("openspiel:goofspiel(num_cards=4,points_order=descending)")
    assert game.infosets == (1 + 4**2 + 12**2,) * 2


@pytest.mark.parametrize(
    ("spec", "nodes"), [("kuhn_poker", 58), ("leduc_poker", 9457), ("tic_tac_toe", 549_946)]
)
def test_the_estimate_is_near_the_size(spec, nodes):
    assert estimate_nodes(pyspiel.load_game(spec), 1e9) == pytest.approx(nodes, rel=0.1)


def test_a_game_a_little_past_the_limit_is_refused_without_a_walk():
    with pytest.raises(InputError, match="by estimate"):
        load("openspiel:tic_tac_toe", size_limit=450_000)


def test_the_walk_enforces_the_limit_too():
    assert load("openspiel:kuhn_poker", size_limit=58).sequences == (13, 13)
    with pytest.raises(InputError, match="58 nodes"):
        load("openspiel:kuhn_poker", size_limit=57)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        *((huge, "too large.*by estimate.*--size-limit") for huge in ("chess", "go", "oshi_zumo", HOLDEM)),
        ("Kuhn_pokr", "no game 'Kuhn_pokr'. Did you mean 'kuhn_poker'"),
        ("misere(game=nimm())", "Did you mean 'nim'"),
        ("kuhn_poker(cards=4)", "Unknown parameter 'cards'.*players"),
        ("liars_dice(dice_sides=0)", "dice_sides"),
        ("kuhn_poker(", "Expected a game"),
        ("", "Expected a game"),
        ("kuhn_poker(players=3)", "3 players"),
        ("matrix_pd", r"general-sum.*10 at the history \[0, 0\]"),
        ("liars_dice_ir(dice_sides=3)", "imperfect recall.*at the history"),
        ("negotiation", "samples its chance"),
        ("mfg_crowd_modelling", "mean-field"),
        ("coop_box_pushing(horizon=1)", "no information state"),
    ],
)
def test_a_refusal_is_one_short_message(spec, message, capfd):
    with pytest.raises(InputError, match=message) as refusal:
        load(f"openspiel:{spec}")
    assert len(str(refusal.value)) < 500
    assert capfd.readouterr() == ("", "")


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match=r'pip install "\.\[openspiel\]"'):
        load("openspiel:kuhn_poker")


def test_a_space_makes_a_list_of_one_entry_a_string():
    spec = (
        "universal_poker(betting=limit,numPlayers=2,numRounds=1,blind=1 1,firstPlayer=1 ,raiseSize=1 ,"
        "maxRaises=1 ,numSuits=1,numRanks=3,numHoleCards=1,numBoardCards=0 )"
    )
    assert load_game(spec).get_parameters() == pyspiel.load_game(spec).get_parameters()
    assert lp_value(load(f"openspiel:{spec}")) == pytest.approx(-1 / 18)  # it is Kuhn poker
    assert lp_value(load("openspiel:misere( game = nim(pile_sizes=1 , is_misere = False) )")) == -1


@pytest.mark.parametrize("spec", ["matrix_pd", "sheriff(num_rounds=1)"])
def test_a_general_sum_game_is_refused_with_a_name_that_loads(spec):
    with pytest.raises(InputError, match="general-sum") as refusal:
        load(f"openspiel:{spec}")
    cure = re.search(r'"(openspiel:zerosum\(game=.*\))"', str(refusal.value))[1]
    assert spec in cure
    assert min(load(cure).sequences) > 2
