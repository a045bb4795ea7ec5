"""The figures of a decision, against sums over every pair of real hands and every runout."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace
from functools import cache
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import solver
from abstractions import Game, InputError, Lock, Spot, load
from abstractions.poker.betting.histories import Place
from abstractions.poker.chance.deals import REDUCTIONS
from solver.walk.engine import Inspection
from tests import naive
from tests.generators import any_poker, locked_poker, random_strategy, seeds, small_rules
from tests.solver.strategy.poker.packed_games import game_named, random_packed

SPOT = Spot("2c4d7h9sJd", 60, 30, ["AA,33", "KK"], ["all-in"], [])


class BruteForce:
    """Plays out one pair of hands at a time. It takes only the betting tree from the product."""

    def __init__(self, strategy):
        self.rules, self.policy = strategy.rules, cache(naive.policy_of(strategy))
        self.form = naive.sequence_form(self.rules)
        self.lengths = [self.rules.deck.length(stage) for stage in range(self.rules.rounds)]

    def runouts(self, board, hands, stage):
        """Every board of a round that can follow."""
        boards = [board]
        for length in self.lengths[: stage + 1]:
            boards = [
                before + "".join(draw)
                for before in boards
                for draw in itertools.combinations(
                    [card for card in self.form.deck if card not in naive.split(before + "".join(hands))],
                    max(0, length - len(before) // 2),
                )
            ]
        return boards

    def result(self, board, hands):
        """Player 1's share of the pot at a showdown."""
        one, two = (naive.showdown(naive.split(hand + board), self.rules.ranking) for hand in hands)
        return (one > two) + (one == two) / 2

    def equity(self, board, hands):
        return np.mean(
            [self.result(each, hands) for each in self.runouts(board, hands, self.rules.rounds - 1)]
        )

    def winnings(self, place, board, hands):
        """Each player's, over the whole hand."""
        if len(board) < 2 * self.lengths[place.stage]:
            return np.mean(
                [self.winnings(place, each, hands) for each in self.runouts(board, hands, place.stage)],
                axis=0,
            )
        if not hasattr(place.node, "actions"):
            one, two = place.paid
            share, pot = self.result(board, hands) if one == two else float(one > two), 2 * min(one, two)
            rake = min(self.rules.rake.rate * pot, self.rules.rake.cap) if self.rules.rake else 0
            return np.array([share, 1 - share]) * (pot - rake) - pot / 2
        mix = self.policy(place.node.player, board, place.history, hands[place.node.player])
        return sum(p * self.winnings(place.after(n), board, hands) for n, p in enumerate(mix.values()) if p)

    def reach(self, player, board, history, hand, least=0.0):
        place, reach = Place.find(self.rules), 1.0
        while place.history != history:
            ways = [place.after(number).history for number in range(len(place.node.actions))]
            number = max(
                (n for n, way in enumerate(ways) if history.startswith(way)), key=lambda n: len(ways[n])
            )
            if place.node.player == player:
                mix = self.policy(player, board[: 2 * self.lengths[place.stage]], place.history, hand)
                reach *= max(least, [*mix.values()][number])
            place = place.after(number)
        return reach

    def check(self, node):
        player, board, history = node.player, node.board, node.history
        place, weights, presence = Place.find(self.rules, history), self.form.weights, []
        assert set(node.hands) == {
            h for b, past, h in self.form.infosets[player] if (b, past) == (board, history)
        }
        for row, hand in enumerate(node.hands):
            others = [
                other
                for other, weight in weights[1 - player].items()
                if weight and not set(naive.split(other)) & set(naive.split(hand + board))
            ]
            dealt = np.array([weights[1 - player][other] for other in others])
            met = dealt * [self.reach(1 - player, board, history, other, 1e-18) for other in others]
            pairs = [(other, hand) if player else (hand, other) for other in others]
            equity = np.average([self.equity(board, pair) for pair in pairs], weights=met)
            values = [
                np.average(
                    [self.winnings(place.after(n), board, pair)[player] for pair in pairs], weights=met
                )
                for n in range(len(node.actions))
            ]
            values = np.array(values) + node.paid[player]
            mix, reach = self.policy(player, board, history, hand), self.reach(player, board, history, hand)
            assert dict(zip(node.actions, node.frequency[row], strict=True)) == mix
            assert (node.weight[row], node.reach[row]) == pytest.approx((weights[player][hand], reach), abs=0)
            assert node.reached[row] == (reach >= 1e-6 and met.sum() >= 1e-6 * dealt.sum())
            assert node.equity[row] == pytest.approx(1 - equity if player else equity, abs=1e-10)
            assert node.action_ev[row] == pytest.approx(values, abs=1e-9)
            assert node.ev[row] == pytest.approx(values @ [*mix.values()], abs=1e-9)
            presence.append(
                weights[player][hand] * self.reach(player, board, history, hand, 1e-18) * met.sum()
            )
        assert node.share == pytest.approx(np.array(presence) / sum(presence), rel=1e-9, abs=0)


def places(rules):
    return sorted(
        {key[:2] for sets in naive.sequence_form(rules).infosets for key in sets}, key=lambda key: key[::-1]
    )


@settings(max_examples=25)
@given(any_poker | locked_poker | small_rules, st.sampled_from(REDUCTIONS), seeds)
def test_every_figure_is_that_of_brute_force(rules, reduction, seed):
    assume(everywhere := places(rules))
    strategy = random_strategy(Game(rules, reduction), seed)
    analysis, brute = solver.analyse(strategy), BruteForce(strategy)
    assert astuple(analysis.certificate) == pytest.approx(astuple(solver.evaluate(strategy)), abs=1e-12)
    for board, history in [everywhere[0], *Random(seed).choices(everywhere, k=4)]:
        brute.check(analysis.node(history, board))


def test_a_strategy_of_buckets_is_analysed_in_the_real_game():
    strategy = random_strategy(load("leduc:ranks=4", "expectation:2,3"), seed=1)
    for history, board in [("", None), ("rc/c", "Kh")]:
        BruteForce(strategy).check(solver.analyse(strategy).node(history, board))


@pytest.mark.parametrize("board", ["2c4d7h9sJd", "2c4d7h9s"])
def test_tiny_weights_behind_a_blocked_hand_keep_their_digits(board):
    ranges = [{"AsAh": 1, "QsQh": 1, "3s3h": 1e-14}, {"AsAd": 1, "KsKh": 3e-14, "JsJh": 1e-14}]
    strategy = random_strategy(Game(replace(SPOT, board=board, ranges=ranges)), seed=0)
    for history in ("", "check", "all-in"):
        BruteForce(strategy).check(solver.analyse(strategy).node(history))


def test_evs_are_after_rake():
    spot = replace(
        SPOT, board="2c4d7h9s", ranges=["AA,KsKh,33", "KK"], bets=[10], rake={"rate": "10%", "cap": 7}
    )
    strategy = random_strategy(Game(spot), seed=0)
    analysis, brute = solver.analyse(strategy), BruteForce(strategy)
    for where in [("",), ("bet 10",), ("bet 10,call/check", "2c4d7h9sAh")]:
        brute.check(analysis.node(*where))
    root, certificate = analysis.node(), analysis.certificate
    assert root.share @ root.ev == pytest.approx(certificate.ev[0])
    assert certificate.lower is None and 6 < certificate.rake < 7


def test_narrow_weights_that_ignore_the_locks():
    strategy = random_packed(game_named("locks"), np.float16)
    analysis, brute = solver.analyse(strategy), BruteForce(strategy)
    for where in [("check",), ("check,check/", "Ks9h5h2cQd")]:
        brute.check(analysis.node(*where))


def test_a_flop_on_all_three_streets():
    strategy = random_packed(Game(Spot("Jh8h3h", 60, 40, ["AKs", "JTs"], ["all-in"], [])))
    analysis, brute = solver.analyse(strategy), BruteForce(strategy)
    for where in [("check,check/all-in", "Jh8h3hQc"), ("check,check/check,check/check", "Jh8h3h2d3c")]:
        brute.check(analysis.node(*where))
    root = analysis.node()
    assert root.share @ root.ev == pytest.approx(analysis.certificate.ev[0])
    equities = [brute.equity("Jh8h3h", ("AsKs", other)) for other in ("JsTs", "JdTd")]
    assert root.equity[root.hands.index("AsKs")] == pytest.approx(np.average(equities, weights=[1, 2]))


def test_a_spot_that_can_be_solved_by_hand():
    result = solver.solve(Game(SPOT), gap=1e-9)
    analysis = solver.analyse(result.strategy)
    root, facing = analysis.node(), analysis.node(["all-in"])
    assert root.share @ root.ev == pytest.approx(result.ev[0])
    assert root.ev[[root.hands.index("AsAh"), root.hands.index("3s3h")]] == pytest.approx([80, 0], abs=1e-6)
    assert (facing.player, facing.paid, facing.actions) == (1, (60, 30), ("fold", "call"))
    assert facing.equity == pytest.approx([0.25] * 6, abs=1e-6)
    assert facing.action_ev == pytest.approx(np.zeros((6, 2)), abs=1e-6)


def test_a_locked_hand_shows_what_its_other_actions_are_worth():
    strategy = solver.solve(Game(replace(SPOT, locks=[Lock("", None, {"check": 1})]))).strategy
    analysis = solver.analyse(strategy)
    BruteForce(strategy).check(analysis.node())
    never = analysis.node("all-in")
    assert not never.reached.any()
    assert never.equity == pytest.approx([0.5] * 6)


def test_the_locked_hands_are_marked_on_the_board_and_at_the_node_of_their_lock():
    locks = [
        Lock("check,check/", "AA", {"check": 1}, "2c4d7h9sJd"),
        Lock("check,check/", "3s3h", {"check": 1}),
    ]
    analysis = solver.analyse(solver.Strategy.uniform(Game(replace(SPOT, board="2c4d7h9s", locks=locks))))

    def locked(*where):
        node = analysis.node(*where)
        return set(itertools.compress(node.hands, node.locked))

    assert locked() == set()
    assert locked("check,check/", "2c4d7h9sJh") == {"3s3h"}
    assert len(locked("check,check/", "2c4d7h9sJd")) == 7


def test_a_spot_names_each_hands_category_and_draws():
    spot = replace(SPOT, board="Qs9h5h2c", ranges=["AhKh,QdJd,9s9d,8c7c", "KK"])
    analysis = solver.analyse(solver.Strategy.uniform(Game(spot)))
    turn, river = analysis.node(), analysis.node("check,check/", "Qs9h5h2c6h")
    assert dict(zip(turn.hands, zip(turn.category, turn.draws, strict=True), strict=True)) == {
        "AhKh": ("ace high", ("nut flush draw", "flush draw", "overcards")),
        "QdJd": ("top pair", ()),
        "9s9d": ("set", ()),
        "8c7c": ("air", ("gutshot",)),
    }
    assert set(river.category) == {"flush", "top pair", "set", "straight"} and not any(river.draws)
    limit = solver.analyse(solver.Strategy.uniform(load("kuhn"))).node()
    assert limit.category is limit.draws is None


def test_a_long_run_of_mistakes_stays_finite():
    game = load("kuhn:cap=60")
    passive = [[not label.endswith(":r") for label in game.sequence_labels(player)] for player in (0, 1)]
    node = solver.analyse(solver.Strategy.from_weights(game, passive)).node("r" * 55)
    assert np.isfinite([node.share, node.equity, node.ev, *node.action_ev.T]).all()
    assert not node.reached.any()


@pytest.mark.parametrize(
    ("history", "board", "message"),
    [
        ("bet 7", None, "no action 'bet 7'.* check, all-in"),
        ("all-in fold", None, "the hand is over"),
        ("check check", None, "has 5 cards after 'check,check/'. Give one such as 2c4d7h9s2s"),
        ("", "2c4d7h9sJd", "has 4 cards at the start"),
        ("check check", "2c4d7h9sAs", "never dealt"),
        ([3], None, "history"),
    ],
)
def test_a_node_that_does_not_exist(history, board, message):
    game = Game(replace(SPOT, board="2c4d7h9s", ranges=["AsAh", "KK"]))
    with pytest.raises(InputError, match=message):
        solver.analyse(solver.Strategy.uniform(game)).node(history, board)


def test_threads_that_ask_at_once_take_turns(monkeypatch):
    strategy, boards = solver.Strategy.uniform(load("leduc")), ["Js", "Qs", "Ks"]
    alone = [solver.analyse(strategy).node("rc/", board).action_ev for board in boards]
    analysis, inspect, inside, crowds = solver.analyse(strategy), Inspection.board, [], []

    def slowly(inspection, number):
        inside.append(number)
        time.sleep(0.05)
        crowds.append(len(inside))
        arrays = inspect(inspection, number)
        inside.remove(number)
        return arrays

    monkeypatch.setattr(Inspection, "board", slowly)
    with ThreadPoolExecutor(3) as threads:
        together = list(threads.map(lambda board: analysis.node("rc/", board).action_ev, boards))
    assert crowds == [1, 1, 1]
    np.testing.assert_array_equal(together, alone)
