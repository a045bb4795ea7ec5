from dataclasses import replace

import pytest

from abstractions import InputError
from solver.studies.batch.folder import Folder
from solver.studies.batch.plan import Options, plan, update_manifest
from solver.studies.batch.summaries import Summary
from solver.studies.rows import Row


@pytest.fixture(scope="module")
def every_flop(tmp_path_factory):
    path = tmp_path_factory.mktemp("spot") / "flop.toml"
    path.write_text('game = "holdem"\npot = 10\nstack = 5\nbets = []\nranges = ["AA", "KK"]')
    return plan(str(path), "ALL", Options())[1]


def listed(manifest, *boards):
    return replace(manifest, boards=dict.fromkeys(boards, 1.0), every_flop=False)


def solve(folder, board):
    manifest = folder.manifest()
    rows = {history: Row(board, 1, 0.5, 5, (1,)) for history in manifest.decisions}
    folder.save_summary(board, manifest, Summary({"exploitability": 0}, False, [], rows))


def test_all_replaces_a_list_and_uses_its_boards_without_counting_any_twice(tmp_path, every_flop):
    folder = Folder(tmp_path)
    for board in update_manifest(folder, listed(every_flop, "2d7hKs", "Kc7s2h")):
        solve(folder, board)
    update_manifest(folder, every_flop)
    boards = folder.manifest().boards
    assert (len(boards), sum(boards.values()), boards["2d7hKs"]) == (1755, 22_100, 24)
    assert update_manifest(folder, listed(every_flop, "Ks7h2d")) == ["2d7hKs"]
    assert folder.manifest().boards == boards
    with pytest.raises(InputError, match="stands for Kc7s2h"):
        update_manifest(folder, listed(every_flop, "Kc7s2h"))


def test_a_folder_with_nothing_solved_takes_other_options(tmp_path, every_flop):
    folder, other = Folder(tmp_path), replace(every_flop, options={"gap": 1})
    update_manifest(folder, listed(every_flop, "Ks7h2d"))
    update_manifest(folder, listed(other, "Qs7h2d"))
    assert (folder.manifest().options, list(folder.manifest().boards)) == ({"gap": 1}, ["Qs7h2d"])


def test_a_strategy_that_no_batch_wrote_is_not_overwritten(tmp_path, every_flop):
    (tmp_path / "Ks7h2d.saddle").touch()
    with pytest.raises(InputError, match="would be lost"):
        update_manifest(Folder(tmp_path), every_flop)


@pytest.mark.parametrize("solved", [[], ["Ks7h2d"]])
def test_an_added_board_does_not_overwrite_a_users_strategy(tmp_path, every_flop, solved):
    folder = Folder(tmp_path)
    update_manifest(folder, listed(every_flop, "Ks7h2d"))
    for board in solved:
        solve(folder, board)
    (tmp_path / "Qs7h2d.saddle").touch()
    with pytest.raises(InputError, match=r"Qs7h2d\.saddle is not from a batch"):
        update_manifest(folder, listed(every_flop, "Ks7h2d", "Qs7h2d"))
    assert list(folder.manifest().boards) == ["Ks7h2d"]
