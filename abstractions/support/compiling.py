"""How kernels are compiled with Numba, and cached between runs.

Importing this module imports Numba, which is slow. The cache only saves time, so none of its faults is an
error: a damaged entry is compiled again, and a cache that cannot be written gives one warning.
"""

import hashlib
import inspect
import sys
import warnings
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import CompileResultCacheImpl, FunctionCache, NullCache

from abstractions.support.errors import InputWarning

# Kernels never allocate, so they need no reference counts. Division follows IEEE, without a check for zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_compiled_modules = {__name__}  # this one, and every module with a kernel or a routine


def kernel(function: Callable[..., Any], package: str | None = None) -> Callable[..., Any]:
    """Compiles a function that Python calls. It releases the GIL and is cached between runs.

    Numba notices edits only to the kernel's own file. So the cache's name also holds a hash of the imported
    modules that have compiled code, or that lie in `package`.
    """
    _compiled_modules.add(function.__module__)
    function.__qualname__ += f"_{_callee_digest(function.__module__, package)}"
    compiled = njit(nogil=True, **_OPTIONS)(function)
    try:
        compiled._cache = _TolerantCache(function)  # as `cache=True` does with Numba's own class
    except (RuntimeError, OSError):
        compiled._cache = _NoCache()
    return compiled


def routine(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles a function that only kernels call."""
    _compiled_modules.add(function.__module__)
    return njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """A routine that is always expanded in its caller."""
    _compiled_modules.add(function.__module__)
    return njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


class _CheckedCode(CompileResultCacheImpl):
    """Stores a checksum with the machine code, since damaged code would crash the process."""

    def reduce(self, compiled: Any) -> tuple[Any, int]:
        entry = super().reduce(compiled)
        return entry, _checksum(entry)

    def rebuild(self, context: Any, stored: tuple[Any, int]) -> Any:
        entry, checksum = stored
        return super().rebuild(context, entry) if checksum == _checksum(entry) else None


class _TolerantCache(FunctionCache):
    """Numba's cache on disk, where a fault means only that the kernel is compiled."""

    _impl_class = _CheckedCode

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # damaged bytes can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception as error:
            cause = getattr(error, "strerror", None) or "it is damaged"
            _warn_once(f"{self.cache_path}: {cause.lower()}")


class _NoCache(NullCache):
    """Stands in where Numba finds no folder that it may write to."""

    def save_overload(self, signature: Any, compiled: Any) -> None:
        _warn_once("no folder for it can be written to")


_causes: list[str] = []


def _warn_once(cause: str) -> None:
    _causes.append(cause)
    if len(_causes) == 1:
        warnings.warn(
            f"Cannot keep the cache of compiled kernels ({cause}), so Saddle will compile them each time it "
            "starts. Set NUMBA_CACHE_DIR to a folder that you may write to and that has room.",
            InputWarning,
            stacklevel=1,
        )


def _checksum(entry: Any) -> int:
    _name, _kind, code = entry[0]  # as `CodeLibrary.serialize_using_object_code` returns it
    return zlib.crc32(b"".join(code))


@cache
def _callee_digest(module: str, package: str | None) -> str:
    """A hash of `module` and the modules of compiled code that it imports, directly or not."""
    found, pending = {module}, [module]
    while pending:
        for value in list(vars(sys.modules[pending.pop()]).values()):
            home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", None)
            if not isinstance(home, str) or home in found:
                continue
            if home in _compiled_modules or home.startswith(f"{package}."):
                found.add(home)
                pending.append(home)
    sources = (Path(inspect.getfile(sys.modules[name])).read_bytes() for name in sorted(found))
    return hashlib.sha256(b"".join(sources)).hexdigest()[:8]
