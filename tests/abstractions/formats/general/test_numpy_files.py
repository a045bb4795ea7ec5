import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib import format as npy
from scipy.sparse import csr_array, eye_array

from abstractions import InputError, load
from abstractions.formats.general import efg
from abstractions.formats.general.numpy_files import CSR_PARTS, read_npy, read_npz
from abstractions.formats.matrices import npz
from tests.trees import lp_value, trees

E = [[1, 0, 0, 0, 0], [-1, 1, 1, 0, 0], [0, 0, -1, 1, 1]]
SMALL = {"A": np.arange(15).reshape(5, 3), "E": E, "F": [[1, 0, 0], [-1, 1, 1]]}


def saved(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **{key: array for key, array in arrays.items() if array is not None})
    return file


def parts(key, matrix):
    return {f"{key}_{part}": getattr(csr_array(matrix), part) for part in CSR_PARTS}


def written_and_read(game):
    npz.write(game, file := io.BytesIO())
    return read_npz("game", file)


def test_a_poker_game_comes_back_with_its_labels():
    game = load("leduc")
    again = written_and_read(game)
    assert lp_value(again) == pytest.approx(-0.085606424078, abs=1e-10)
    for player in (0, 1):
        assert sorted(again.sequence_labels(player)) == sorted(game.sequence_labels(player))


@given(trees())
def test_a_general_game_comes_back(tree):
    assert lp_value(written_and_read(efg.read("game", tree.text))) == pytest.approx(tree.value, abs=1e-9)


@given(trees(), st.integers(0, 99), st.booleans(), st.sampled_from([1, -1]))
def test_rows_and_columns_may_come_in_any_order_and_with_either_sign(tree, seed, sparse, sign):
    game, shuffled = efg.read("game", tree.text), np.random.default_rng(seed).permutation
    rows, columns = map(shuffled, game.sequences)
    arrays = {"A": game.payoff_matrix().toarray()[rows][:, columns]}
    for key, matrix, order in zip("EF", game.constraint_matrices(), (rows, columns), strict=True):
        dense = matrix.toarray()
        dense[1:] *= sign
        arrays[key] = shuffled(dense)[:, order]
    if sparse:
        arrays = {name: part for key in "AEF" for name, part in parts(key, arrays[key]).items()}
    assert lp_value(read_npz("game", saved(**arrays))) == pytest.approx(tree.value, abs=1e-9)


def test_the_empty_sequence_may_be_left_out():
    game = read_npz(
        "game", saved(A=[[2, -1], [-1, 1], [9, 9]], E=[[0, 0, 1], [1, 1, 0]], e=[1, 1], F=[[1, 1]])
    )
    assert lp_value(game) == pytest.approx(9.2)
    assert (game.players[0].labels, game.players[0].actions) == (["0", "1"], ["2", "0", "1"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"E": [*E, [0] * 5]}, "Row 3 of E .* is empty"),
        ({"E": [*E, [0, 0, -0.25, 1, 0]]}, "Row 3 of E .* locked"),
        ({"E": [*E, [0, 0, -1, 1, 0]]}, "Row 3 of E .* earlier row.* locked"),
        ({"E": [*E[:2], [0, -1, -1, 1, 1]]}, "Row 2 of E .* no information set"),
        ({"E": [*E[:2], [0, 0, 0, 1, 1]]}, "Row 2 of E .* no parent"),
        ({"E": [*E[:2], [0, 0, -1, 1, 0]]}, "Column 4 of E .* in no row"),
        ({"E": [E[0], [0, 1, 1, -1, 0], E[2]]}, "Row 1 of E .* not reached"),
        ({"f": [1, 1]}, "Row 1 of F .* does not fit f"),
        ({"e": [1, 0]}, "e must have 3 entries"),
        ({"row_labels": ["one"]}, "row_labels must have 5 entries"),
        ({"A": np.ones((3, 5))}, "E has 5 columns, but A has 3 rows"),
        ({"A": np.full((5, 3), np.nan)}, "finite"),
        ({"A": np.ones((5, 3), complex)}, "real numbers"),
        ({"A": np.ones(5)}, "A must be a matrix"),
        ({"A": csr_array(SMALL["A"])}, "A: .*pickled.*A_data"),
        ({"F": None}, "lacks F"),
        ({"E": None, **parts("E", E), "E_shape": [3, 2]}, "E is not in CSR form"),
        ({"E": None, **parts("E", E), "E_indptr": [0, 5, 2, 7]}, "E is not in CSR form"),
        ({"E": None, **parts("E", E), "E_shape": [3, 10**15]}, "too large"),
        ({"version": 2}, "version"),
    ],
)
def test_what_is_no_sequence_form_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        read_npz("game", saved(**SMALL | changes))


@settings(max_examples=200)
@given(st.integers(0, 10_000), st.integers(1, 255))
def test_a_damaged_archive_is_the_same_game_or_an_input_error(at, flip):
    content = bytearray(saved(**SMALL).getvalue())
    content[at % len(content)] ^= flip
    try:
        game = read_npz("game", io.BytesIO(content))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert game.payoff.toarray().tolist() == SMALL["A"].tolist()


def test_a_saved_matrix_loads(tmp_path):
    np.save(tmp_path / "game.npy", np.asfortranarray([[1, 2, 3], [4, 5, 6]], ">i2"))
    assert load(tmp_path / "game.npy").payoff.toarray()[1:, 1:].tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(("shape", "message"), [((10**6, 10**6), "too large"), ((3, 3), "damaged")])
def test_a_header_is_not_believed(shape, message):
    npy.write_array_header_1_0(file := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": shape})
    file.seek(0)
    with pytest.raises(InputError, match=message):
        read_npy("game", file)


def test_a_sparse_matrix_game_counts_all_its_cells():
    size = 100_000
    one_set = np.array([np.eye(1, size + 1)[0], np.append(-1, np.ones(size))])
    arrays = parts("A", eye_array(size + 1)) | parts("E", one_set) | parts("F", one_set)
    with pytest.raises(InputError, match="10,000,000,000 entries"):
        read_npz("game", saved(**arrays))
