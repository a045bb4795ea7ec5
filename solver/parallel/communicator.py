"""Turns the `comm` argument of a solve into `Processes`. MPI is imported only if there is a communicator."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from solver.parallel.processes import ALONE, Processes


@contextmanager
def processes_of(comm: Any) -> Iterator[Processes]:
    """The processes of an mpi4py communicator, or for None this process alone."""
    if comm is None:
        yield ALONE
        return
    from solver.parallel.mpi import MpiProcesses, require_communicator

    require_communicator(comm)
    own = comm.Dup()  # so that our messages cannot mix with the caller's
    try:
        processes = MpiProcesses(own) if own.size > 1 else ALONE
        with processes.aborting_on_failure():
            yield processes
    finally:
        own.Free()
