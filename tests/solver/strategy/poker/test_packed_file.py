"""Version 2 of the `.saddle` file."""

import errno
import io
import re
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import abstractions
import solver
from abstractions import Game, InputError
from solver.strategy.loading import load
from tests import naive
from tests.generators import seeds, small_rules
from tests.solver.strategy.poker.helpers import assert_same
from tests.solver.strategy.poker.packed_games import GAMES, NUMBER_TYPES, game_named, random_packed
from tests.solver.strategy.poker.test_saddle_file import packed, unpacked

TESTS = Path(__file__).parents[3]
FIXTURE = TESTS / "fixtures" / "turn-v2.saddle"
WEIGHTS, BLOCKS, CLASSES = "player2/weights.npy", "player2/round2/blocks.npy", "player2/round2/classes.npy"


def saved(strategy, folder):
    strategy.save(folder / "a.saddle")
    return folder / "a.saddle"


@pytest.mark.parametrize(("name", "number_type"), [*zip(GAMES, NUMBER_TYPES * 2, strict=False)])
def test_a_strategy_comes_back_mapped_and_at_its_precision(tmp_path, name, number_type):
    strategy = random_packed(game_named(name), number_type)
    strategy.record.update(history=[{"lower": -0.1}])
    loaded = load(saved(strategy, tmp_path))
    assert_same(loaded, strategy)
    assert (loaded.name, loaded.record, loaded.number_type) == (strategy.name, strategy.record, number_type)
    assert loaded.nbytes == 0
    assert all(each.flags.writeable and each.ctypes.data % 64 == 0 for each in loaded.pair)
    assert solver.evaluate(loaded) == solver.evaluate(strategy)


@given(small_rules, st.sampled_from(NUMBER_TYPES), seeds)
def test_any_small_game_comes_back_with_the_naive_bounds(tmp_path_factory, rules, number_type, seed):
    strategy = random_packed(Game(rules), number_type, seed)
    loaded = load(saved(strategy, tmp_path_factory.mktemp("saved")))
    certificate, expected = solver.evaluate(loaded, threads=1), naive.bounds(rules, naive.policy_of(strategy))
    assert (certificate.value, certificate.lower, certificate.upper) == pytest.approx(expected, abs=1e-10)
    assert loaded.nbytes == 0


def test_the_fixture_keeps_its_figures():
    strategy = load(FIXTURE)
    certificate = solver.evaluate(strategy)
    figures = certificate.value, certificate.lower, certificate.upper
    assert figures == pytest.approx((-30.0187783541, -30.0382767778, -29.9867180401), abs=1e-9)
    assert naive.bounds(strategy.rules, naive.policy_of(strategy)) == pytest.approx(figures, abs=1e-10)


def test_the_manuals_reader_finds_a_hand(tmp_path, monkeypatch):
    manual = (TESTS.parent / "docs" / "saddle-format.md").read_text()
    (code,) = (each for each in re.findall("```python\n(.*?)```", manual, re.S) if "turn-v2" in each)
    monkeypatch.chdir(TESTS.parent)
    exec(code, found := {})
    strategy = load(FIXTURE)
    policy = naive.policy_of(strategy)
    for player, infosets in enumerate(naive.sequence_form(strategy.rules).infosets):
        for situation in list(infosets)[::97]:
            assert found["mix"](player + 1, *situation) == pytest.approx(
                policy(player, *situation), abs=1e-15
            )


def test_the_reader_goes_by_the_labels(tmp_path):
    """The file gets other orders of everything, and one block for each round."""
    strategy, random = random_packed(game_named("lines")), np.random.default_rng(1)
    header, arrays = unpacked(saved(strategy, tmp_path))
    parts = [[], []]
    for table in header["tables"]:
        player, stage = table["player"] - 1, table["round"] - 1
        order = {axis: random.permutation(len(table[axis])) for axis in ("boards", "hands", "moves", "lines")}
        table.update({axis: [table[axis][number] for number in order[axis]] for axis in order}, count=1)
        columns = random.permutation(table["size"])
        renumbered = np.append(np.argsort(columns), -1)[arrays[table["classes"]]]
        arrays[table["classes"]] = renumbered[np.ix_(order["boards"], order["hands"])].astype(np.int32)
        arrays[table["blocks"]] = np.array([[0, sum(map(len, parts[player])), table["size"]]])
        blocks = [
            strategy.layout.block(strategy.pair[player], player, b) for b in strategy.layout.boards_of(stage)
        ]
        parts[player].append(np.dstack(blocks)[np.ix_(order["moves"], order["lines"], columns)].ravel())
    for vector, pieces in zip(header["weights"], parts, strict=True):
        arrays[vector["name"]] = np.concatenate(pieces).astype(">f4")
        vector["length"] = len(arrays[vector["name"]])
    assert_same(load(packed(tmp_path / "b.saddle", header, arrays)), strategy)


def test_classes_that_this_release_would_merge_stay_apart(tmp_path):
    strategy = random_packed(Game(game_named("locks").rules, "none"), np.float16)
    path = saved(strategy, tmp_path)
    assert load(path).nbytes == 0
    header, arrays = unpacked(path)
    del header["reduction"]
    loaded = load(packed(tmp_path / "b.saddle", header, arrays))
    assert_same(loaded, strategy)
    assert solver.evaluate(loaded).gap == pytest.approx(solver.evaluate(strategy).gap, abs=1e-11)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_an_archive_that_was_packed_again_is_loaded(tmp_path, method):
    loaded = load(packed(tmp_path / "a.saddle", *unpacked(FIXTURE), method))
    assert_same(loaded, load(FIXTURE))
    assert all(each.ctypes.data % 64 == 0 for each in loaded.pair)


def put(name, where, value):
    return lambda _, arrays: arrays[name].__setitem__(where, value)


FAULTS = {
    "weight is nan": put(WEIGHTS, -1, np.nan),
    "weight is inf": put(WEIGHTS, 0, np.inf),
    "weight is -1": put(WEIGHTS, 100, -1),
    "precision 'half'": lambda header, _: header.update(precision="half"),
    "holds float16 .* must hold float32": lambda header, _: header.update(precision="single"),
    "one vector of weights for each": lambda header, _: header["weights"].pop(),
    r"must hold float16 of shape \(1000000000000,\)": lambda header, _: header["weights"][0].update(
        length=10**12
    ),
    "Block .* within 8 weights": lambda header, arrays: (
        header["weights"][1].update(length=8),
        arrays.update({WEIGHTS: arrays[WEIGHTS][:8]}),
    ),
    "Block 0 is .1,": put(BLOCKS, (0, 0), 1),
    "Block 1 is .*-8": put(BLOCKS, (1, 1), -8),
    f"Block 2 is .*{2**62}": put(BLOCKS, (2, 2), 2**62),
    "Block 3 is .*, 0]": put(BLOCKS, (3, 2), 0),
    "count must be from 1": lambda header, _: header["tables"][3].update(count=0),
    "round 2: The class of .* is 9999": put(CLASSES, 0, 9999),
    "round 2: The class of .* is -1, but must be from 0": put(CLASSES, 0, -1),
    "round 2: The moves lack": lambda header, _: header["tables"][3]["moves"].pop(),
    "no general games in version 2": lambda header, _: header["game"].update(kind="general"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_an_inconsistent_file_is_refused(tmp_path, message):
    header, arrays = unpacked(FIXTURE)
    FAULTS[message](header, arrays)
    with pytest.raises(InputError, match=f"bad.saddle: .*{message}"):
        load(packed(tmp_path / "bad.saddle", header, arrays))


@pytest.mark.parametrize("number_type", NUMBER_TYPES)
def test_mapped_weights_are_checked_at_every_precision(tmp_path, number_type):
    strategy = random_packed(game_named("waits"), number_type)
    for weight in (np.nan, -np.nan, np.inf, -1e-3, *[1e300] * (number_type == np.float64)):
        strategy.pair[1][0] = weight
        with pytest.raises(InputError, match="A weight is"):
            load(saved(strategy, tmp_path))
    strategy.pair[1][0], strategy.pair[1][-1] = -0.0, np.nan  # the last is padding
    assert_same(load(saved(strategy, tmp_path)), strategy)


def test_a_damaged_or_cut_file_is_refused_or_harmless(tmp_path):
    clean = random_packed(game_named("waits"), np.float64)
    whole, random, refused = saved(clean, tmp_path).read_bytes(), np.random.default_rng(0), 0
    for number, at in enumerate(random.integers(len(whole), size=200)):
        path = tmp_path / f"{number}.saddle"
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << random.integers(8)]) + whole[at + 1 :])
        try:
            assert_same(load(path), clean)
        except InputError:
            refused += 1
    assert refused > 130
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match="cut short"):
        load(path)


def test_saving_over_the_mapped_file_changes_no_open_strategy(tmp_path):
    first, second = (random_packed(game_named("lines"), seed=seed) for seed in (0, 1))
    mapped = load(path := saved(first, tmp_path))
    mapped.save(path)
    assert_same(load(path), first)
    second.save(path)
    assert_same(mapped, first)
    assert_same(load(path), second)


def test_a_full_disk_keeps_the_earlier_file(tmp_path, monkeypatch):
    strategy = random_packed(game_named("lines"))
    earlier = (path := saved(strategy, tmp_path)).read_bytes()

    class Full(io.FileIO):
        def write(self, data):
            if self.tell() + memoryview(data).nbytes > len(earlier) // 3:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda self, mode: Full(self, mode))
        with pytest.raises(InputError, match=r"no space left.*earlier file of that name is unchanged"):
            strategy.save(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [earlier]


def test_neither_saving_nor_opening_copies_the_weights(tmp_path):
    strategy = random_packed(abstractions.load("rhode-island:ranks=5"), np.float64)
    load(FIXTURE)  # imports what reading needs
    tracemalloc.start()
    try:
        load(saved(strategy, tmp_path))
        assert tracemalloc.get_traced_memory()[1] < strategy.nbytes / 4
    finally:
        tracemalloc.stop()
