"""The decorators that compile the solver's kernels. `abstractions.support.compiling` does the work."""

from collections.abc import Callable
from typing import Any

import numpy as np

from abstractions.support import compiling
from abstractions.support.compiling import inline, routine

__all__ = ["inline", "kernel", "modes", "routine"]


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiles a function that Python calls. An edit to a kernel module that it imports renews its cache."""
    return compiling.kernel(function, __package__)


def modes(count: int) -> list[int]:
    """Constants 0, 1, ... to pass to routines. For plain ints, Numba would compile a copy for each."""
    return list(np.arange(count))
