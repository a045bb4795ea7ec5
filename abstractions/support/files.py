"""Reading and writing files, so that a failure names its cause and never leaves half a file."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from abstractions.support.errors import InputError, require_type

FilePath: TypeAlias = str | os.PathLike[str]

_CURES = {
    errno.ENOSPC: "Free some space, or choose another disk.",
    errno.EDQUOT: "Free some space, or choose another disk.",
    errno.EFBIG: "Raise the limit on a file's size, or choose another disk.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
}


def require_path(path: FilePath) -> None:
    require_type("path", path, str | os.PathLike, "Give the name of a file.")


def check_writable(path: FilePath) -> None:
    """Raises now the `InputError` that `atomic_write` would raise after a long job."""
    with _writing(path):
        draft = _draft(_target(path))
        draft.touch(exist_ok=False)
        draft.unlink()


@contextmanager
def atomic_write(path: FilePath, mode: str = "wb") -> Iterator[IO[Any]]:
    """A file that takes the place of `path` only once it is complete. Text is UTF-8, written as given."""
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    with _writing(path):
        target = _target(path)
        draft = _draft(target)
        try:
            with draft.open(mode.replace("w", "x"), **text) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def remove_drafts(path: FilePath) -> None:
    """Deletes the drafts of `path` that were left behind by writers that were killed."""
    with _writing(path):
        target = _target(path)
        for draft in target.parent.glob(_draft(target, "*").name):
            draft.unlink(missing_ok=True)


@contextmanager
def open_input(path: FilePath, mode: str = "rb") -> Iterator[IO[Any]]:
    """A user's file. Text is UTF-8, with or without a byte-order mark, and keeps its line endings."""
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8-sig", "newline": ""}
    try:
        with Path(path).open(mode, **text) as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {_cause(error)}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(
            f'{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as "CSV UTF-8").'
        ) from None


def _target(path: FilePath) -> Path:
    """The file to replace, which a link only points to."""
    target = Path(os.path.realpath(path))
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        problem = "it is a directory. Name a file inside it."
    elif not target.parent.is_dir():
        problem = f"there is no folder {Path(path).parent}. Create it, or choose another place."
    elif target.exists() and not target.is_file():
        problem = "it is a device or a pipe. Name an ordinary file."
    elif target.exists() and not os.access(target, os.W_OK):
        problem = "it is read-only. Change its permissions, or choose another name."
    else:
        return target
    raise InputError(f"Cannot write {path}: {problem}")


def _draft(target: Path, token: str = "") -> Path:
    family = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]
    return target.with_name(f".saddle-{family}-{token or secrets.token_hex(8)}.tmp")


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = _CURES.get(error.errno or 0, "Choose a place that you may write to.")
        raise InputError(f"Cannot write {path}: {_cause(error)}. {cure}") from None


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
