import numpy as np
import pytest
from scipy.sparse import csr_array

from abstractions import load
from abstractions.formats.matrices import npz
from abstractions.formats.matrices.writing import write_matrices
from tests import naive


def written(game, folder):
    write_matrices(game, folder / "game.npz")
    with np.load(folder / "game.npz", allow_pickle=False) as archive:
        return dict(archive)


def matrix(arrays, name):
    parts = tuple(arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    return csr_array(parts, shape=tuple(arrays[f"{name}_shape"]))


def test_the_matrices_give_the_value_of_leduc(tmp_path):
    arrays = written(load("leduc"), tmp_path)
    value = naive.value_of_matrices(*(matrix(arrays, name) for name in "AEF"))
    assert value == pytest.approx(-0.085606424078, abs=1e-10)


def test_the_archive_holds_the_whole_game_bit_for_bit(tmp_path, monkeypatch):
    monkeypatch.setattr(npz, "LABELS_AT_ONCE", 100)
    game = load("rhode-island:ranks=2,suits=3,cap=2", "suits")
    arrays = written(game, tmp_path)
    for name, expected in zip("AEF", (game.payoff_matrix(), *game.constraint_matrices()), strict=True):
        assert (matrix(arrays, name) != expected).nnz == 0
    vectors = {
        "e": game.constraint_vectors()[0],
        "f": game.constraint_vectors()[1],
        "row_offsets": game.block_offsets[0],
        "column_offsets": game.block_offsets[1],
        "row_labels": game.sequence_labels(0),
        "column_labels": game.sequence_labels(1),
        "E_row_labels": game.infoset_labels(0),
        "F_row_labels": game.infoset_labels(1),
    }
    for name, expected in vectors.items():
        assert arrays[name].tolist() == list(expected), name
    assert [arrays[key].item() for key in ("version", "game", "abstraction")] == [1, game.name, "suits"]
