"""Explains the wait of a first run."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from numba.core import event

NOTICE = "Compiling kernels for this machine. That takes some tens of seconds, on the first run only."


class _Notice(event.Listener):
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._said = say, False

    def on_start(self, _: Any) -> None:
        if not self._said:
            self._said = True
            self._say(NOTICE)

    def on_end(self, _: Any) -> None:
        pass


def compile_notice(say: Callable[[str], None]) -> AbstractContextManager[object]:
    """Says so, once, if a kernel has to be compiled. Loading one from the cache does not count."""
    return event.install_listener("numba:compile", _Notice(say))
