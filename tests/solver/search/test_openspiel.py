import random

import pyspiel
import pytest
from open_spiel.python.algorithms.minimax import alpha_beta_search, expectiminimax

from solver.search import LEAF, State, position, search
from solver.search.openspiel import PLAYOUT_MOVES, TRANSPOSABLE

SMALL = [
    "breakthrough(rows=4,columns=2)",
    "clobber(rows=3,columns=3)",
    "connect_four(rows=4,columns=4)",
    "dots_and_boxes(num_rows=1,num_cols=3)",
    "hex(board_size=3,swap=true)",
    "mnk(m=3,n=3,k=3)",
    "nim(pile_sizes=1;2;3)",
    "othello",
    "pentago",
    "tic_tac_toe",
]


def ending(state, seed):
    rng, line = random.Random(seed), []
    while state.turn() != LEAF:
        line.append((state.turn(), state.moves()))
        state = state.child(rng.choice(state.moves()))
    return line, state.payoff()


def test_every_game_that_merges_is_checked():
    assert {name.partition("(")[0] for name in SMALL} == TRANSPOSABLE


@pytest.mark.parametrize("name", SMALL)
def test_merged_positions_have_the_same_future(name):
    rng, seen, merges = random.Random(0), {}, 0
    while merges < 30:
        state = position(f"openspiel:{name}")
        while state.turn() != LEAF and state.raw.move_number() < 8:
            state = state.child(rng.choice(state.moves()[:10]))
            twin = seen.setdefault(state.key(), state)
            if twin.raw.history() != state.raw.history():
                merges += 1
                assert ending(twin, merges) == ending(state, merges)


def test_a_repeated_position_in_chess_is_not_merged():
    one, other = (position("openspiel:chess", moves) for moves in ("Nf3,Nf6,Nc3,Nc6", "Nc3,Nc6,Nf3,Nf6"))
    assert str(one.raw) == str(other.raw) and one.key() != other.key()


@pytest.mark.parametrize("name", [*SMALL[:2], SMALL[3], SMALL[6], "misere(game=tic_tac_toe())"])
def test_values_agree_with_openspiel(name):
    result = search(position(f"openspiel:{name}"))
    assert result.exact
    assert result.value == alpha_beta_search(pyspiel.load_game(name), maximizing_player_id=0)[0]


@pytest.mark.parametrize("method", ["minimax", "alphabeta"])
def test_chance_agrees_with_openspiel(method):
    state = pyspiel.load_game("pig(winscore=5,diceoutcomes=3,horizon=7)").new_initial_state()
    result = search(position(state), method)
    assert result.exact and result.value == pytest.approx(expectiminimax(state, 99, None, 0)[0])


@pytest.mark.parametrize("name", ["pig(winscore=9,horizon=40)", "connect_four"])
def test_a_playout_in_place_plays_what_one_by_children_does(name):
    start = state = position(f"openspiel:{name}")
    quick, rng = start.wander(random.Random(3)), random.Random(3)
    while state.turn() != LEAF and len(state.raw.history()) < PLAYOUT_MOVES:
        state = State.wander(state, rng)
    assert quick.raw.history() == state.raw.history() != start.raw.history() == []


def test_rewards_along_the_way_count_in_a_constant_sum_game():
    class Purse(pyspiel.State):
        """Each player in turn gives player 1 a chip or two, out of three. The picture shows nothing."""

        def current_player(self):
            return pyspiel.PlayerId.TERMINAL if self.is_terminal() else len(self.history()) % 2

        def is_terminal(self):
            return len(self.history()) == 3

        def _legal_actions(self, _):
            return [1, 2]

        def _apply_action(self, _):
            pass

        def rewards(self):
            return [self.history()[-1], 3 - self.history()[-1]]

        def returns(self):
            return [sum(self.history()), 3 * len(self.history()) - sum(self.history())]

        def __str__(self):
            return ""

    kinds = pyspiel.GameType
    kind = kinds(
        *("purse", "Purse", kinds.Dynamics.SEQUENTIAL, kinds.ChanceMode.DETERMINISTIC),
        *(kinds.Information.PERFECT_INFORMATION, kinds.Utility.CONSTANT_SUM, kinds.RewardModel.REWARDS),
        *(2, 2, False, False, False, False, {}),
    )

    class PurseGame(pyspiel.Game):
        def new_initial_state(self):
            return Purse(self)

    game = PurseGame(kind, pyspiel.GameInfo(3, 0, 2, 3, 6, 9, 3), {})
    result = search(position(game))
    assert (result.value, result.exact, result.line) == (5, True, (2, 1, 2))
