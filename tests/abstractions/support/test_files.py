import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from abstractions import InputError
from abstractions.support.files import DRAFTS, atomic_write, check_writable


def test_text_is_written_as_given_with_ordinary_permissions(tmp_path):
    with atomic_write(tmp_path / "a", "w") as file:
        file.write("é\r\n\n")
        assert not (tmp_path / "a").exists()
    (tmp_path / "plain").touch()
    assert (tmp_path / "a").read_bytes() == "é\r\n\n".encode()
    assert (tmp_path / "a").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    (tmp_path / "a").touch(0o600)
    (tmp_path / "link").symlink_to(tmp_path / "a")
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "a").read_bytes() == b"new"
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Full"), InputError)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    (tmp_path / "a").write_text("old")
    with pytest.raises(raised), atomic_write(tmp_path / "a") as file:
        file.write(b"new")
        raise failure
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_checking_a_path_leaves_nothing(tmp_path):
    check_writable(tmp_path / "a")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("none/a", "no folder"),
        ("", "directory"),
        ("new/", "directory"),
        ("pipe", "a pipe"),
        ("a" * 300, "shorter"),
    ],
)
def test_an_unwritable_path_is_refused(tmp_path, name, message):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match=message):
        check_writable(f"{tmp_path}/{name}")


def test_a_folder_without_permission_is_refused(tmp_path, monkeypatch):
    def refuse(*_, **__):  # real permissions do not bind a test run as root
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(InputError, match=r"permission denied\. Choose a place"):
        check_writable(tmp_path / "a")


def test_a_killed_writers_draft_is_removed_and_a_live_ones_is_not(tmp_path):
    code = f"""if True:
        from abstractions.support.files import atomic_write
        with atomic_write({str(tmp_path / "other")!r}):
            print(flush=True)
            input()"""
    (tmp_path / ".saddle-my-notes.tmp").touch()
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        with atomic_write(tmp_path / "a"):
            check_writable(tmp_path / "a")
            assert len(list(tmp_path.glob(DRAFTS))) == 2
        assert len(list(tmp_path.glob(DRAFTS))) == 1
        writer.kill()
        writer.wait()
    with atomic_write(tmp_path / "a"):
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == [".saddle-my-notes.tmp", "a"]


def test_a_file_system_without_locks_is_written_to_and_keeps_its_drafts(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with atomic_write(tmp_path / "a") as file:
        file.write(b"new")
        check_writable(tmp_path / "b")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]
