"""Finds the solver that a run names: one of Saddle's methods, or a peer."""

from abstractions import InputError
from abstractions.support.errors import unknown
from solver.bench.peers import PEERS
from solver.bench.peers.base import Peer
from solver.bench.runs import RunSpec
from solver.methods import METHODS, named_method
from solver.methods.base import Method
from solver.settings import Settings


def named_solver(run: RunSpec) -> Method | Peer:
    """Methods take settings, as in `dcfr:alpha=2:beta=0`, and peers a variant, as in `highs:simplex`."""
    if run.name in PEERS:
        return PEERS[run.name](run.method.partition(":")[2])
    if run.name not in METHODS:
        raise unknown("method", run.name, [*METHODS, *PEERS])
    Settings(precision="auto" if run.precision is None else run.precision)  # refuses an unknown one
    pairs = [option.partition("=") for option in run.options.split(":") if option]
    if not all(value for _, _, value in pairs):
        raise InputError(f"Write each setting of {run.method!r} as name=value, with colons between them.")
    return named_method(run.name, {key: value for key, _, value in pairs})
