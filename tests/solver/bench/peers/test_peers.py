import pytest

import abstractions
from solver.bench.peers import PEERS, base
from solver.bench.peers.base import Answer, Peer
from solver.bench.peers.judge import judge
from solver.bench.runs import RunSpec
from solver.bench.solvers import named_solver
from solver.evaluation.certificate import BestPlans
from solver.formats.kinds import translate
from solver.parallel.threads import ThreadPool
from solver.problem import Problem

VALUES = {"kuhn": -1 / 18, "leduc": -0.085606424078}


def judged(run, peer=None):
    peer = peer or named_solver(run)
    game = abstractions.load(run.game, peer.abstraction)
    if obstacle := peer.obstacle(game):
        pytest.skip(obstacle[1])
    peer.prepare(game, run)
    return judge(peer, Problem(game, ThreadPool(1)), run, lambda _: None)


@pytest.mark.parametrize("method", [f"{name}:{each}" for name in PEERS for each in PEERS[name].variants])
def test_every_variant_of_a_peer_brackets_the_known_value(method):
    game, gap = ("leduc", 1e-7) if method.startswith(("clarabel", "highs")) else ("kuhn", 1e-3)
    row = judged(RunSpec(game, method, gap, time_limit=20, threads=1))
    assert row.status == "converged"
    assert row.gap <= gap
    assert all(point.lower - 1e-11 <= VALUES[game] <= point.upper + 1e-11 for point in row.history)


@pytest.mark.parametrize("name", ["kuhn", "leduc"])
def test_a_translated_policy_has_the_gap_that_openspiel_finds(name):
    pyspiel = pytest.importorskip("pyspiel")
    theirs, ours = pyspiel.load_game(f"{name}_poker"), abstractions.load(name, "none")
    cfr = pyspiel.CFRPlusSolver(theirs)
    for _ in range(5):
        cfr.evaluate_and_update_policy()
    policy = cfr.tabular_average_policy()
    table = {state: [share for _, share in sorted(mix)] for state, mix in policy.policy_table().items()}
    incumbents = BestPlans(Problem(ours, ThreadPool(1)))
    incumbents.offer(translate(ours).weights(table))
    assert incumbents.certificate().gap == pytest.approx(pyspiel.nash_conv(theirs, policy), abs=1e-12)


@pytest.mark.parametrize("peer", PEERS)
@pytest.mark.parametrize(("spec", "value"), [("kuhn_poker", -1 / 18), ("goofspiel(num_cards=3)", 0)])
def test_peers_play_general_games(peer, spec, value):
    pytest.importorskip("pyspiel")
    row = judged(RunSpec(f"openspiel:{spec}", peer, 1e-2, time_limit=20, threads=1))
    assert row.status == "converged"
    assert row.history[-1].lower - 1e-11 <= value <= row.history[-1].upper + 1e-11


def test_an_lp_solver_that_misses_the_gap_starts_again_with_a_tighter_tolerance():
    class Loose(PEERS["clarabel"]):
        def tolerance(self, gap):
            return 100 * gap

    run = RunSpec("leduc", "clarabel", 1e-6)
    peer = Loose()
    assert judged(run, peer).status == "converged"
    assert peer.solve(run, 100 * run.gap).iteration < judged(run, peer).iterations


class Scripted(Peer):
    name = module = "json"
    variants = ("only",)

    def prepare(self, game, run):
        self.uniform = tuple(Problem(game, ThreadPool(1)).uniform(player) for player in (0, 1))

    def answers(self, run):
        yield Answer(1, 10.0, None)
        yield Answer(2, 20.0, self.uniform)
        yield Answer(3, 30.0, self.uniform)


@pytest.mark.parametrize(
    ("limit", "status", "times"), [(5, "time_limit", []), (15, "time_limit", [20]), (99, "stalled", [20, 30])]
)
def test_a_peer_is_timed_by_its_own_clock(limit, status, times):
    row = judged(RunSpec("kuhn", "scripted", time_limit=limit), Scripted())
    assert row.status == status
    assert [point.seconds for point in row.history] == times
    assert all(point.gap == pytest.approx(11 / 12) for point in row.history)


def test_a_peer_says_why_it_cannot_run(monkeypatch):
    monkeypatch.setattr(base, "find_spec", lambda _: None)
    peer = PEERS["liteefg"]()
    assert peer.obstacle(abstractions.load("leduc:ranks=4"))[0] == "unsupported"
    status, note = peer.obstacle(abstractions.load("leduc"))
    assert status == "missing"
    assert 'pip install ".[peers]"' in note
