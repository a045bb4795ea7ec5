"""Whether `mpiexec` or `srun` started this process as one of several. Only then is MPI imported."""

import os
import warnings
from typing import Any, NamedTuple

from abstractions import InputError

SWITCH = "SADDLE_MPI"  # 0 keeps the processes apart
WHEEL = "pypi.org/p/mpich"  # in the version text of the mpich wheel, which needs a launcher with PMI

# A process's rank and the number of ranks, from MPICH and PMI-2, from Open MPI, and from srun with PMIx.
VARIABLES = (
    ("PMI_RANK", "PMI_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
)


class Launch(NamedTuple):
    rank: int
    size: int


def launch() -> Launch | None:
    for names in VARIABLES if os.environ.get(SWITCH) != "0" else ():
        rank, size = (os.environ.get(name, "") for name in names)
        if rank.isdecimal() and size.isdecimal():
            return Launch(int(rank), int(size)) if int(size) > 1 else None
    return None


def world() -> Any:
    """The communicator of all the processes that were started together, or None for a lone one."""
    if (started := launch()) is None:
        return None
    try:
        import mpi4py

        mpi4py.rc(initialize=False, finalize=True)
        with warnings.catch_warnings(action="ignore"):  # of a mismatch, on every rank
            from mpi4py import MPI
    except (ImportError, RuntimeError) as error:  # the second where mpi4py finds no MPI library
        raise InputError(
            f"A solve on {started.size} ranks needs mpi4py and an MPI library "
            f'({str(error).splitlines()[0]}). Run pip install ".[mpi]" in the checkout.'
        ) from None
    # The wheel's library would abort here, with a message that does not name the cure.
    foreign = WHEEL in MPI.Get_library_version() and "PMI_RANK" not in os.environ
    if not (foreign or MPI.Is_initialized()):
        MPI.Init_thread(MPI.THREAD_FUNNELED)  # the pool's threads never call MPI
    if foreign or MPI.COMM_WORLD.size != started.size:
        raise InputError(
            f"The launcher started {started.size} ranks, but mpi4py's MPI library, {MPI.get_vendor()[0]}, "
            "cannot join them. Use that library's mpiexec, or see docs/long-runs.md for srun and for a "
            "site's own MPI."
        )
    return MPI.COMM_WORLD
