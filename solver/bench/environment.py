"""The machine and the software that made a measurement. Nothing here names the host or a path."""

import hashlib
import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import psutil
from threadpoolctl import threadpool_info

import abstractions
import solver
from solver.parallel.machine import cores, format_bytes

PACKAGES = (
    *("saddle-poker", "numpy", "scipy", "numba", "llvmlite", "cvxpy"),
    *("clarabel", "highspy", "highspy-extras", "open_spiel", "LiteEFG"),
)


def environment() -> dict[str, str]:
    """The processor, the memory and the versions, by their names in a report."""
    facts = {
        "CPU": _processor(),
        "cores": str(cores()),
        "memory": format_bytes(psutil.virtual_memory().total),
        "system": f"{platform.system()} {platform.machine()}",
        "BLAS": _blas(),
        "Python": platform.python_version(),
        "source digest": _source_digest(),
    }
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            facts[package] = metadata.version(package)
    return facts


def _processor() -> str:
    table = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*:\s*(.+)", table.read_text()) if table.exists() else None
    return found[1] if found else platform.processor() or "unknown"


def _blas() -> str:
    """NumPy's and SciPy's, each with the kind of core for which it chose its kernels."""
    import scipy.linalg  # noqa: F401 (a library is listed only once it is loaded)

    libraries = {
        f"{pool['internal_api']} {pool['version']} ({pool.get('architecture', 'any core')})"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    return ", ".join(sorted(libraries)) or "unknown"


def _source_digest() -> str:
    """Changes with any edit to the code that is timed, which a version number does not."""
    digest = hashlib.sha256()
    for package in (abstractions, solver):
        root = Path(package.__path__[0])
        for path in sorted(root.rglob("*.py")):
            folders = path.relative_to(root).parts[:-1]
            if "peers" in folders or not {"bench", "cli"} & set(folders):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
