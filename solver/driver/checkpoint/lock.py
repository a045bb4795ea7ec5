"""Keeps two solves from writing one checkpoint.

The lock is the operating system's, so it ends with its process, however that ends. It is held on a hidden
file beside the checkpoint, since each write replaces the checkpoint itself.
"""

import errno
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from abstractions import InputError
from abstractions.support.files import FilePath


@contextmanager
def exclusive_use(checkpoint: FilePath) -> Iterator[None]:
    """Holds the checkpoint's lock, or raises `InputError` if another solve does."""
    target = Path(os.path.realpath(checkpoint))
    path = target.with_name(f".saddle-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]}.lock")
    while True:
        with _open(path, checkpoint) as file:
            if not _try_lock(file):
                raise InputError(
                    f"Another solve is using the checkpoint {checkpoint}. "
                    "Wait for it to end, or give this solve a file of its own."
                )
            if not _is_at(file, path):  # the last holder removed it just after it was opened
                continue
            try:
                yield
            finally:
                with suppress(OSError):  # Windows removes no open file, and one that stays does no harm
                    path.unlink()
            return


def _open(path: Path, checkpoint: FilePath) -> IO[bytes]:
    try:
        return path.open("ab")
    except OSError as error:
        raise InputError(
            f"Cannot lock the checkpoint {checkpoint} through {path}: {error.strerror}. Choose another name."
        ) from None


def _try_lock(file: IO[bytes]) -> bool:
    """False if another holds the lock. A file system without locks, as on some clusters, stops nobody."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in (errno.EAGAIN, errno.EACCES)
    return True


def _is_at(file: IO[bytes], path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except FileNotFoundError:
        return False
