import pytest

from abstractions import InputError, Spot
from abstractions.formats.poker.reading import read_rules
from solver.studies.batch.spots import on_board, read_boardless_spot, read_spot

RANGES = ["AA,KQs", "KK,A5s"]


def test_a_board_gets_the_hands_that_the_spots_own_board_blocked():
    assert on_board(Spot("AsKs2d", 10, 20, RANGES), "7h8h9c") == (Spot("7h8h9c", 10, 20, RANGES), [])


def test_a_lock_is_left_out_where_it_covers_no_hand():
    check = {"history": "", "strategy": {"check": 1}}
    locks = [check | {"hands": "flush draw"}, check | {"board": "2d7sJs"}, check | {"hands": "AA"}]
    spot = Spot("Js7s2d", 10, 20, RANGES, locks=locks)
    assert on_board(spot, "7sJs2d")[1] == []
    moved, idle = on_board(spot, "Jc7h2d")
    assert (moved.locks, idle) == (spot.locks[2:], [1, 2])


def test_a_spot_without_a_board_takes_one_that_its_ranges_allow(tmp_path):
    path = tmp_path / "spot.toml"
    text = 'game = "holdem"\npot = 10\nstack = 20\nranges = ["2s2h", "3h3d"]\n'
    path.write_text(text + '[[lock]]\nhistory = ""\nboard = "AsKsQs"\nstrategy.check = 1')
    assert read_spot(str(path)) is None
    spot = read_boardless_spot(str(path), 4)
    assert (spot.rounds, len(spot.locks), sum(spot.ranges[0])) == (2, 1, 1)
    path.write_text(text.replace("3h3d", "3x"))
    with pytest.raises(InputError, match=r"spot\.toml: Player 2's range"):
        read_boardless_spot(str(path), 3)


def test_only_a_spot_that_lacks_a_board_is_given_one(tmp_path):
    path = tmp_path / "must also give board.toml"
    path.write_text(f'game = "holdem"\nBoard = "AsKs2d"\npot = 10\nstack = 20\nranges = {RANGES}')
    assert read_rules(path, board="7h8h9c") == read_spot(str(path)) == Spot("AsKs2d", 10, 20, RANGES)
    path.write_text(path.read_text().replace("pot = 10", "pot = -1"))
    with pytest.raises(InputError, match="pot must be"):
        read_spot(str(path))
    path.write_text('game = "limit"\nranks = 3\nsuits = 1\nante = 1\nbets = [1]\ncap = 1')
    with pytest.raises(InputError, match="A batch solves a hold'em spot"):
        read_boardless_spot(str(path), 3)
