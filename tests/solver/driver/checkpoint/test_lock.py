"""Two solves and one checkpoint. test_file.py shows that a killed solve blocks none."""

import errno
import fcntl
from unittest.mock import Mock

import psutil
import pytest

import solver
from abstractions import InputError, load


@pytest.mark.parametrize(("name", "resumes"), [("run", False), ("run", True), ("link", False)])
def test_a_second_solve_is_refused_and_disturbs_nothing(name, resumes, tmp_path):
    game, path, refusals = load("kuhn"), tmp_path / "run", []
    (tmp_path / "link").symlink_to(path)

    def second(progress):
        with pytest.raises(InputError, match="Another solve is using the checkpoint") as refusal:
            solver.solve(game, "dcfr", checkpoint=tmp_path / name, resume=path if resumes else None)
        refusals.append(refusal)

    solver.solve(game, "dcfr", max_iterations=3, checkpoint=path, checkpoint_every=1e-9, progress=second)
    assert len(refusals) > 2
    assert sorted(each.name for each in tmp_path.iterdir()) == ["link", "run"]
    assert solver.solve(game, max_iterations=0, resume=path, checkpoint=path).iterations == 3


def test_other_checkpoints_in_the_folder_are_free(tmp_path):
    def second(progress):
        solver.solve(load("kuhn"), "dcfr", max_iterations=0, checkpoint=tmp_path / str(len(progress.history)))

    solver.solve(load("kuhn"), "dcfr", max_iterations=0, checkpoint=tmp_path / "run", progress=second)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["0", "1", "run"]


def test_a_file_system_without_locks_still_takes_checkpoints(tmp_path, monkeypatch):
    monkeypatch.setattr(fcntl, "flock", Mock(side_effect=OSError(errno.ENOLCK, "No locks available")))
    result = solver.solve(load("kuhn"), "dcfr", max_iterations=2, checkpoint=tmp_path / "run")
    assert result.checkpoint_iteration == 2


def test_the_resumed_file_is_closed_before_it_is_replaced(tmp_path):
    game, path, held = load("kuhn"), tmp_path.resolve() / "run", []
    solver.solve(game, "dcfr", max_iterations=1, checkpoint=path)

    def look(progress):
        held.append(str(path) in [file.path for file in psutil.Process().open_files()])

    solver.solve(game, max_iterations=4, resume=path, checkpoint=path, progress=look)
    assert held[0] and len(held) > 1 and not any(held[1:])
