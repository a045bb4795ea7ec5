import pytest

from abstractions import InputError, load
from abstractions.formats.matrices.writing import FORMATS, write_matrices
from abstractions.poker.payoff import BlockPayoff


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.npz or \.mps"):
        write_matrices(load("kuhn"), tmp_path / "kuhn.lp")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_interrupted_write_keeps_the_old_file(suffix, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    path = tmp_path / f"kuhn{suffix}"
    path.write_text("old")
    monkeypatch.setattr(BlockPayoff, "block", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_matrices(load("kuhn"), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_size_of_a_file_is_foreseen(suffix, tmp_path):
    game, path = load("leduc:ranks=13"), tmp_path / f"leduc{suffix}"
    write_matrices(game, path)
    assert 0.4 < path.stat().st_size / FORMATS[suffix].file_bytes(game) <= 1
