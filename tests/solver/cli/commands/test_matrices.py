import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from abstractions import load
from tests.trees import lp_value


def test_the_suffix_chooses_the_format(saddle):
    assert saddle("matrices leduc --abstraction none --out leduc.NPZ").code == 0
    assert saddle("matrices kuhn --out kuhn.mps").code == 0
    with np.load("leduc.NPZ") as archive:
        assert archive["A_shape"].tolist() == [1093, 1093]
    assert Path("kuhn.mps").read_text().endswith("ENDATA\n")


def test_what_cannot_be_written_is_refused_at_once(saddle, monkeypatch):
    assert saddle("matrices kuhn --out kuhn.txt").refused(".npz or .mps")
    assert saddle("matrices kuhn --out missing/kuhn.npz").refused("no folder")
    assert saddle("matrices rhode-island:cap=100 --out huge.npz").refused("needs about", "available")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert saddle("matrices leduc --out leduc.mps").refused("of disk", "1 KB is free")
    assert not list(Path().iterdir())


def test_a_general_game_is_written_but_never_over_itself(saddle):
    Path("game.csv").write_text("2,-1\n-1,1\n")
    assert saddle("matrices game.csv --out game.npz").code == 0
    assert saddle("matrices game.npz --out game.npz").refused("overwrite the input")
    assert saddle("matrices game.csv --out other.npz --size-limit 3").refused("4 entries")
    assert lp_value(load("game.npz")) == pytest.approx(1 / 5)
