"""The MPI processes that share a solve, and their collective operations. `Processes` is the case of one.

Every process must make the same calls in the same order. Only the leader, process 0, prints or uses files.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from abstractions.support.arrays import Floats
from solver.parallel.machine import cores

T = TypeVar("T")
PIECE = 1 << 18  # numbers in one message, or in one read or write of a file


class Processes:
    rank, size = 0, 1
    exchanged = 0  # the bytes of this process's terms in all sums and maxima so far

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def cores(self) -> int:
        """This process's share of its machine's cores."""
        return cores()

    def total(self, term: float) -> float:
        """The sum over all processes. Each gets exactly the same bits."""
        return float(term)

    def maximum(self, values: Sequence[float]) -> Sequence[float]:
        """The maximum of each value over all processes."""
        return values

    def add(self, terms: Floats) -> None:
        """Replaces an array by its sum over all processes."""

    def broadcast(self, array: Floats) -> None:
        """Copies the leader's array to every process."""

    def gather_all(self, value: T) -> list[T]:
        """Returns every process's value, which must survive a round trip through JSON."""
        return [value]

    def machine_total(self, term: int) -> int:
        """The sum over the processes on this machine."""
        return term

    def collect(self, own: Floats) -> Iterator[Floats]:
        """Yields on the leader each process's array in turn, in pieces. All must exhaust the iterator."""
        yield from pieces(own)

    def scatter(self, own: Floats, read: Callable[[Floats], None]) -> None:
        """Fills each process's array in turn, from pieces that `read` fills on the leader."""
        for piece in pieces(own):
            read(piece)

    @contextmanager
    def aborting_on_failure(self) -> Iterator[None]:
        """Ends the whole job if this process fails, since the others would wait for it for ever."""
        yield

    @contextmanager
    def sharing_errors(self) -> Iterator[None]:
        """If any process raises `InputError` in this block, all do. The block must not communicate."""
        yield


ALONE = Processes()


def pieces(array: Floats) -> list[Floats]:
    return np.split(array, range(PIECE, len(array), PIECE)) if len(array) else []
