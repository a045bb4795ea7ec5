"""Keeps results that are slow to compute in the user's cache folder."""

import hashlib
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from abstractions.support.errors import InputError, InputWarning
from abstractions.support.files import atomic_write


def cache_folder() -> Path:
    """`SADDLE_CACHE_DIR`, or else `saddle` in `XDG_CACHE_HOME` or in `~/.cache`."""
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("SADDLE_CACHE_DIR") or Path(base, "saddle"))


def cached(name: str, compute: Callable[[], bytes]) -> bytes:
    """What `compute` returns, read from the cache's file `name` if that is there and undamaged.

    The file holds a SHA-256 checksum, followed by the content. A change of format needs a new name.
    """
    with suppress(OSError, RuntimeError):  # the second is for a user with no home folder
        stored = (cache_folder() / name).read_bytes()
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return stored[32:]
    content = compute()
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with atomic_write(cache_folder() / name) as file:
            file.write(hashlib.sha256(content).digest() + content)
    except (InputError, OSError, RuntimeError):
        warnings.warn(
            f"Cannot keep {name} in the cache folder, so Saddle will compute it each time. Set "
            "SADDLE_CACHE_DIR to a folder that you may write to and that has room.",
            InputWarning,
            stacklevel=1,
        )
    return content
