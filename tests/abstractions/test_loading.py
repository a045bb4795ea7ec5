import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from abstractions import InputError, load
from abstractions.support.limits import PYTHON_BYTES
from tests.trees import lp_value

MATRIX = [[2, -1], [-1, 1]]


@pytest.mark.parametrize(
    "matrix", [MATRIX, np.array(MATRIX), ((Fraction(2), -1.0), (-1, True)), np.float32(MATRIX)]
)
def test_a_matrix_is_a_game(matrix):
    assert lp_value(load(matrix, "none")) == pytest.approx(1 / 5)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 2], [3]], "same length"),
        ([1, 2], r"shape \(2,\)"),
        ([[]], "needs rows and columns"),
        (np.ones((2, 2, 2)), "player 1's payoffs alone"),
        ([[1, np.nan]], "row 1, column 2 is nan"),
        ([["1", "2"]], "real numbers"),
        ([[1j]], "real numbers"),
        ([[10**400]], "real numbers"),
        (np.broadcast_to(0, (10**5, 10**5)), "too large.*size_limit="),
    ],
)
def test_other_arrays_are_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        load(matrix)


def test_the_suffix_chooses_the_reader(tmp_path):
    (tmp_path / "Mine.TSV").write_text("2\t-1\n-1\t1\n")
    (tmp_path / "Mine.Toml").write_text(
        'game = "limit"\nranks = 3\nsuits = 1\nante = 1\nbets = [1]\ncap = 1\n'
    )
    for name, value in ("Mine.TSV", 1 / 5), ("Mine.Toml", -1 / 18):
        game = load(tmp_path / name)
        assert (game.name, lp_value(game)) == (name, pytest.approx(value))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("game.xlsx", r"format of game.xlsx.*\.efg"),
        ("absent.efg", "Cannot read"),
        ("absent.npz", "Cannot read"),
    ],
)
def test_a_file_that_cannot_be_a_game_is_named(name, message):
    with pytest.raises(InputError, match=message):
        load(name)


def test_a_decimal_option_is_no_suffix():
    assert lp_value(load("kuhn:ante=0.5,bets=0.5")) == pytest.approx(-1 / 36)


@pytest.mark.parametrize("abstraction", ["potential:3", "buckets.csv", len])
def test_a_general_game_takes_no_abstraction(abstraction):
    with pytest.raises(InputError, match="Leave the abstraction out"):
        load(MATRIX, abstraction)


@pytest.mark.parametrize("limit", [0, "many", float("nan")])
def test_the_size_limit_is_a_positive_number(limit):
    with pytest.raises(InputError, match="size limit must be"):
        load(MATRIX, size_limit=limit)


def write_tree(path):
    moves = 10_000
    lines = (f'p "" {1 + k % 2} {k + 1} "" {{ "stop" "go" }} 0 t "" 1 "" {{ 1, -1 }}' for k in range(moves))
    path.write_text("\n".join(['EFG 2 R "" { "A" "B" }', *lines, 't "" 0']))


def write_sequence_form(path):
    E = np.ones((1, 300), np.int8)
    np.savez_compressed(path, A=np.ones((300, 300), np.int8), E=E, F=E)


LARGE = {
    "a.efg": write_tree,
    "a.nfg": lambda path: path.write_text('NFG 1 R "" { "A" "B" } { 250 250 } ' + "1 -1 " * 250**2),
    "a.csv": lambda path: path.write_text(("7," * 299 + "7\n") * 300),
    "a.npy": lambda path: np.save(path, np.ones((300, 300), np.int8)),
    "a.npz": write_sequence_form,
    "openspiel:leduc_poker": lambda _: pytest.importorskip("pyspiel"),
}


def peak_bytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", LARGE)
def test_a_game_past_the_memory_limit_is_refused_before_the_memory_is_taken(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    LARGE[name](tmp_path / name)
    load("openspiel:kuhn_poker" if ":" in name else MATRIX)  # imports the readers
    needed = peak_bytes(lambda: load(name))
    assert load(name, memory_limit=PYTHON_BYTES + 3 * needed).nonzeros

    def refuse():
        with pytest.raises(InputError, match=r"needs about .* but the memory limit is .*--memory-limit"):
            load(name, memory_limit=PYTHON_BYTES + 0.9 * needed)

    assert peak_bytes(refuse) < 0.9 * needed


def test_a_text_too_large_for_the_memory_limit_is_not_even_read(tmp_path):
    (tmp_path / "a.efg").write_bytes(b"\xff" * 10**6)  # reading it would give another error
    with pytest.raises(InputError, match="memory limit is 151 MB"):
        load(tmp_path / "a.efg", memory_limit=151e6)


@pytest.mark.parametrize("limit", [0, "4GB", float("nan")])
def test_the_memory_limit_is_a_positive_number(limit):
    with pytest.raises(InputError, match="memory limit must be"):
        load(MATRIX, memory_limit=limit)
