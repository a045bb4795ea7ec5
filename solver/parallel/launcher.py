"""Whether `mpiexec` or `srun` started this process as one of several. Only then is MPI imported."""

import os
import re
import warnings
from typing import Any, NamedTuple

from abstractions import InputError

SWITCH = "SADDLE_MPI"  # 0 keeps the processes apart
WHEEL = r"Custom Information:.*\bmpich\b"  # in the version text of the mpich package, which needs PMI

# A process's rank and the number of processes, from MPICH and PMI-2, from Open MPI, and from srun with PMIx.
VARIABLES = (
    ("PMI_RANK", "PMI_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
)


class Launch(NamedTuple):
    rank: int
    size: int | None  # None where only MPI can tell


def launch() -> Launch | None:
    """This process's place among those that a launcher started, or None if it is alone."""
    if os.environ.get(SWITCH) == "0":
        return None
    for names in VARIABLES:
        rank, size = (os.environ.get(name, "") for name in names)
        if rank.isdecimal() and size.isdecimal():
            return Launch(int(rank), int(size)) if int(size) > 1 else None
    if "PMI_PORT" in os.environ and (rank := os.environ.get("PMI_ID", "")).isdecimal():  # mpiexec -pmi-port
        return Launch(int(rank), None)
    return None


def world() -> Any:
    """The communicator of all the processes that were started together, or None for a lone one."""
    if (started := launch()) is None:
        return None
    try:
        import mpi4py

        mpi4py.rc(initialize=False, finalize=True)
        with warnings.catch_warnings(action="ignore"):  # of a mismatch, in every process
            from mpi4py import MPI
    except (ImportError, RuntimeError) as error:  # the second where mpi4py finds no MPI library
        raise InputError(
            "A solve under mpiexec or srun needs mpi4py and an MPI library "
            f'({str(error).splitlines()[0]}). Run pip install ".[mpi]" in the checkout.'
        ) from None
    # The wheel's library would abort here, with a message that does not name the cure.
    foreign = re.search(WHEEL, MPI.Get_library_version()) and not {"PMI_RANK", "PMI_PORT"} & set(os.environ)
    if not (foreign or MPI.Is_initialized()):
        MPI.Init_thread(MPI.THREAD_FUNNELED)  # the pool's threads never call MPI
    if foreign or MPI.COMM_WORLD.size <= started.rank or started.size not in (None, MPI.COMM_WORLD.size):
        raise InputError(
            f"The launcher started several processes, but mpi4py's MPI library, {MPI.get_vendor()[0]}, "
            "cannot join them. Use that library's mpiexec, or see docs/long-runs.md for srun and for a "
            "site's own MPI."
        )
    return MPI.COMM_WORLD if MPI.COMM_WORLD.size > 1 else None
