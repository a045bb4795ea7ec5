"""The processes that share a solve, and all that passes between them. This file has the case of one.

Every rank must make the same calls in the same order. Rank 0 *leads*: it alone prints and touches files.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from abstractions.support.arrays import Floats
from solver.parallel.machine import cores

T = TypeVar("T")
PIECE = 1 << 18  # numbers in one message, or in one read or write of a file


class Processes:
    rank, size = 0, 1
    exchanged = 0  # the bytes of this rank's terms in all sums and maxima so far

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def cores(self) -> int:
        """This rank's share of its machine."""
        return cores()

    def total(self, term: float) -> float:
        """The sum over the ranks, with the same bits on each."""
        return float(term)

    def most(self, values: Sequence[float]) -> Sequence[float]:
        """The largest of each over the ranks."""
        return values

    def add(self, terms: Floats) -> None:
        """`total` for an array, in place."""

    def spread(self, array: Floats) -> None:
        """Gives every rank the leader's array."""

    def gather_all(self, value: T) -> list[T]:
        """Each rank's value, which must be plain data that JSON keeps."""
        return [value]

    def on_machine(self, term: int) -> int:
        """The sum over the ranks that share this one's memory."""
        return term

    def collect(self, own: Floats) -> Iterator[Floats]:
        """Gives the leader every rank's array in turn, a piece at a time. All ranks must run it out."""
        yield from pieces(own)

    def deal(self, own: Floats, read: Callable[[Floats], None]) -> None:
        """The reverse: fills each rank's array, with pieces that `read` fills on the leader."""
        for piece in pieces(own):
            read(piece)

    @contextmanager
    def aborting(self) -> Iterator[None]:
        """Ends the whole job if this rank fails, since the others would wait for it for ever."""
        yield

    @contextmanager
    def together(self) -> Iterator[None]:
        """Raises on every rank an `InputError` that any meets. Nothing may be exchanged inside."""
        yield


ALONE = Processes()


def pieces(array: Floats) -> list[Floats]:
    return np.split(array, range(PIECE, len(array), PIECE)) if len(array) else []


@contextmanager
def processes_of(comm: Any) -> Iterator[Processes]:
    """The ranks of an mpi4py communicator, or for None this process alone."""
    if comm is None:
        yield ALONE
        return
    from solver.parallel.mpi import MpiProcesses, require_communicator

    require_communicator(comm)
    own = comm.Dup()  # so that our messages cannot meet the caller's
    try:
        processes = MpiProcesses(own) if own.size > 1 else ALONE
        with processes.aborting():
            yield processes
    finally:
        own.Free()
