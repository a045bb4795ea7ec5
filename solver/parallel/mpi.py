"""Several MPI processes, through mpi4py. `Processes` says what each operation does."""

import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
from mpi4py import MPI

from abstractions import InputError
from abstractions.support.arrays import Floats
from abstractions.support.errors import require_type
from solver.errors import FAULT_EXIT_CODE, InternalError
from solver.parallel.machine import cores
from solver.parallel.processes import PIECE, Processes, pieces

T = TypeVar("T")

# MPI's own waits spin, and so starve the process that they wait for wherever cores are shared.
SPIN, NAP = 2e-4, 1e-5  # seconds of spinning, and then between looks
SLOW_TRANSFER = 5e8  # bytes a second
ABORT_DELAY = 0.2  # seconds for the launcher to pass on a message before the job is killed


class _Refusal(InputError):
    """An `InputError` that every process raises, so that none is left waiting and the job need not abort."""


class MpiProcesses(Processes):
    def __init__(self, comm: MPI.Intracomm) -> None:
        self._comm, self.rank, self.size = comm, comm.rank, comm.size
        self._buffer = np.empty(PIECE + self.size)  # kept, since fresh pages cost more than a transfer
        host = MPI.Get_processor_name()
        cpus = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else {0}
        places = self.gather_all((host, sorted(cpus)))
        self._neighbours = [rank for rank, (where, _) in enumerate(places) if where == host]
        self._sharing_cores = sum(not cpus.isdisjoint(places[rank][1]) for rank in self._neighbours)

    def cores(self) -> int:
        return max(cores() // self._sharing_cores, 1)

    def total(self, term: float) -> float:
        return sum(self._gathered([term])[:, 0].tolist())

    def maximum(self, values: Sequence[float]) -> Sequence[float]:
        return self._gathered(values).max(axis=0).tolist()

    def add(self, terms: Floats) -> None:
        """Each process sums one slice for all, since Allreduce need not give all processes the same bits."""
        self.exchanged += terms.nbytes
        for piece in pieces(terms):
            slices = np.array_split(piece, self.size)
            lengths, own = [len(each) for each in slices], slices[self.rank]
            rows = self._buffer[: self.size * len(own)].reshape(self.size, len(own))
            _wait(self._comm.Ialltoallv((piece, lengths), (rows, [len(own)] * self.size)), piece.nbytes)
            rows.sum(axis=0, out=own)
            _wait(self._comm.Iallgatherv(MPI.IN_PLACE, (piece, lengths)), piece.nbytes)

    def broadcast(self, array: Floats) -> None:
        for piece in pieces(array):
            _wait(self._comm.Ibcast(piece), piece.nbytes)

    def gather_all(self, value: T) -> list[T]:
        text, lengths = np.frombuffer(json.dumps(value).encode(), np.uint8), np.zeros(self.size, np.int64)
        length = np.array([len(text)], np.int64)
        _wait(self._comm.Iallgather(length, lengths))
        texts = np.empty(lengths.sum(), np.uint8)
        _wait(self._comm.Iallgatherv(text, (texts, lengths.tolist())))
        return [json.loads(each.tobytes()) for each in np.split(texts, np.cumsum(lengths)[:-1])]

    def machine_total(self, term: int) -> int:
        terms = self.gather_all(int(term))
        return sum(terms[rank] for rank in self._neighbours)

    def collect(self, own: Floats) -> Iterator[Floats]:
        others = self._others(own)
        if not self.leads:
            for piece in pieces(own):
                _wait(self._comm.Issend(piece, 0), piece.nbytes)  # so that none pile up at the leader
            return
        yield from pieces(own)
        for rank, piece in others:
            _wait(self._comm.Irecv(piece, rank), piece.nbytes)
            yield piece

    def scatter(self, own: Floats, read: Callable[[Floats], None]) -> None:
        others = self._others(own)
        if not self.leads:
            for piece in pieces(own):
                _wait(self._comm.Irecv(piece, 0), piece.nbytes)
            return
        super().scatter(own, read)
        for rank, piece in others:
            read(piece)
            _wait(self._comm.Isend(piece, rank), piece.nbytes)

    @contextmanager
    def aborting_on_failure(self) -> Iterator[None]:
        try:
            yield
        except _Refusal:
            raise
        except KeyboardInterrupt:
            self._abort(130, "was interrupted.")
        except (InputError, OSError, MemoryError) as error:
            self._abort(2, f"failed: {str(error) or 'the memory ran out.'}")
        except InternalError as error:
            self._abort(FAULT_EXIT_CODE, f"failed: {error}")
        except BaseException:
            self._abort(1, f"failed:\n{traceback.format_exc()}")

    @contextmanager
    def sharing_errors(self) -> Iterator[None]:
        message = None
        with self.aborting_on_failure():
            try:
                yield
            except InputError as error:
                message = str(error)
            if messages := [each for each in self.gather_all(message) if each is not None]:
                raise _Refusal(messages[0])

    def _abort(self, code: int, news: str) -> None:
        print(f"MPI process {self.rank} {news}", file=sys.__stderr__, flush=True)
        time.sleep(ABORT_DELAY)
        MPI.COMM_WORLD.Abort(code)

    def _gathered(self, values: Sequence[float]) -> Floats:
        mine, rows = np.array(values, np.float64), np.empty((self.size, len(values)))
        self.exchanged += mine.nbytes
        _wait(self._comm.Iallgather(mine, rows))
        return rows

    def _others(self, own: Floats) -> list[tuple[int, Floats]]:
        """For each piece of the other processes' arrays, whose it is and a buffer for it."""
        return [
            (rank, self._buffer[: min(length - start, PIECE)])
            for rank, length in enumerate(self.gather_all(len(own)))
            for start in range(0, length if rank else 0, PIECE)
        ]


def require_communicator(comm: Any) -> None:
    require_type("comm", comm, MPI.Intracomm, "Give mpi4py.MPI.COMM_WORLD, or a part of it.")


def _wait(request: MPI.Request, size: int = 0) -> None:
    """Polls a request, and then sleeps between polls. Data moves only during polls, so `size` adds time."""
    patience = time.perf_counter() + SPIN + size / SLOW_TRANSFER
    while not request.Test():
        if time.perf_counter() > patience:
            time.sleep(NAP)
