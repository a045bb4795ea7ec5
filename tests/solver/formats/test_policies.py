import json

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.algorithms.exploitability import nash_conv

import abstractions
import solver
from abstractions import InputError
from solver.formats.kinds import translate
from tests.solver.strategy.general.helpers import scattered

DICE, BIDS = "liars_dice(dice_sides=3)", "goofspiel(num_cards=3,imp_info=True)"
GAMES = [
    ("kuhn", "kuhn_poker"),
    ("leduc", "leduc_poker"),
    *((f"openspiel:{spec}", spec) for spec in ("kuhn_poker", DICE, BIDS, "matrix_rps")),
]


def near(figure):
    return pytest.approx(figure, rel=0, abs=1e-9)


def random_policy(game):
    """In Leduc it tells the suits apart."""
    policy = policies.TabularPolicy(game)
    weights = np.random.default_rng(0).random(policy.legal_actions_mask.shape) * policy.legal_actions_mask
    policy.action_probability_array = weights / weights.sum(axis=1, keepdims=True)
    return policy


@pytest.mark.parametrize(("name", "spec"), GAMES)
def test_nash_conv_of_an_export_is_our_gap(tmp_path, name, spec):
    game, theirs, path = abstractions.load(name), pyspiel.load_game_as_turn_based(spec), tmp_path / "a.json"
    early, late = (solver.solve(game, "dcfr", max_iterations=count).strategy for count in (3, 300))
    for strategy in (early, late, scattered(abstractions.load(name, "none"))):
        gap = solver.evaluate(strategy).gap
        solver.export(strategy, path, format="openspiel")
        policy = pyspiel.TabularPolicy(json.loads(path.read_text())["policy"])
        assert pyspiel.nash_conv(theirs, policy) == near(gap)
        assert solver.evaluate(solver.load_strategy(path)).gap == near(gap)
    assert pyspiel.nash_conv(theirs, solver.to_openspiel(strategy)) == near(gap)
    assert nash_conv(pyspiel.load_game(spec), solver.to_openspiel(strategy)) == near(gap)


@pytest.mark.parametrize(("name", "spec"), GAMES)
def test_our_gap_of_a_policy_is_its_nash_conv(name, spec):
    game, theirs = abstractions.load(name), pyspiel.load_game_as_turn_based(spec)
    policy = random_policy(theirs)
    compiled = policies.python_policy_to_pyspiel_policy(policy)
    for each in (policy, compiled):
        assert solver.evaluate(solver.from_openspiel(each, game)).gap == near(
            pyspiel.nash_conv(theirs, compiled)
        )
    uniform = solver.from_openspiel(pyspiel.UniformPolicy(), game)
    assert solver.evaluate(uniform).gap == near(solver.evaluate(solver.Strategy.uniform(game)).gap)


def test_a_policy_of_the_simultaneous_game_itself():
    policy = random_policy(pyspiel.load_game(BIDS))
    strategy = solver.from_openspiel(policy, abstractions.load(f"openspiel:{BIDS}"))
    assert solver.evaluate(strategy).gap == near(nash_conv(policy.game, policy))


def test_a_game_whose_sets_go_by_history():
    """Goofspiel's strings forget the order of the bids, and from four cards on that merges two histories."""
    spec = "goofspiel(num_cards=4,points_order=descending)"
    game, theirs = abstractions.load(f"openspiel:{spec}"), pyspiel.load_game_as_turn_based(spec)
    assert game.players[0].labels[1].endswith("0, 0")
    strategy = scattered(game)
    policy, certificate = solver.to_openspiel(strategy), solver.evaluate(strategy)
    assert solver.evaluate(solver.from_openspiel(policy, game)).gap == near(certificate.gap)
    for each, played in ((theirs, [policy] * 2), (pyspiel.load_game(spec), policy)):
        assert policy_value(each.new_initial_state(), played)[0] == near(certificate.value)
    solved = solver.solve(game, gap=1e-9).strategy
    assert pyspiel.nash_conv(theirs, solver.to_openspiel(solved)) == pytest.approx(0, abs=1e-6)


def test_a_table_of_ones_own_is_read(tmp_path):
    policy, path = random_policy(pyspiel.load_game("kuhn_poker")), tmp_path / "a.json"
    for form in (list, dict):
        path.write_text(json.dumps({state: form(mix) for state, mix in policy.to_dict().items()}))
        strategy = solver.load_strategy(path, abstractions.load("kuhn"))
        assert solver.evaluate(strategy).gap == near(nash_conv(policy.game, policy))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"0": [[0, 0.5]]}, "sum to 0.5"),
        ({"0": [[0, 0.5], [2, 0.5]]}, "action 2 is not legal"),
        ({"0": [[0, 0.5], [0, 0.5]]}, "each action once"),
        ({"0": [0.5, 0.5]}, "each action once"),
        ({"0": [[0, -1], [1, 2]]}, "from 0 to 1"),
        ({"9": [[0, 1]]}, "no information state '9'"),
    ],
)
def test_a_wrong_table_is_refused(tmp_path, edit, message):
    solver.export(solver.Strategy.uniform(abstractions.load("kuhn")), tmp_path / "a.json", format="openspiel")
    document = json.loads((tmp_path / "a.json").read_text())
    (tmp_path / "a.json").write_text(json.dumps(document | {"policy": document["policy"] | edit}))
    with pytest.raises(InputError, match=message):
        solver.load_strategy(tmp_path / "a.json")


def test_what_is_no_policy_of_the_game_is_refused():
    kuhn, leduc = random_policy(pyspiel.load_game("kuhn_poker")), abstractions.load("leduc")
    for policy in (kuhn, policies.python_policy_to_pyspiel_policy(kuhn)):
        with pytest.raises(InputError, match="no answer for player 1"):
            solver.from_openspiel(policy, leduc)
    with pytest.raises(InputError, match="not dict"):
        solver.from_openspiel({}, leduc)


def test_legal_probabilities_become_weights():
    policy = random_policy(pyspiel.load_game("leduc_poker"))
    rows = zip(policy.action_probability_array, policy.legal_actions_mask, strict=True)
    legal = dict(zip(policy.state_lookup, (mix[mask > 0] for mix, mask in rows), strict=True))
    translation = translate(abstractions.load("leduc"))
    strategy = solver.Strategy.from_weights(translation.game, translation.weights(legal))
    compiled = policies.python_policy_to_pyspiel_policy(policy)
    assert solver.evaluate(strategy).gap == near(pyspiel.nash_conv(policy.game, compiled))
