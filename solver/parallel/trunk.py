"""Sums the values of subgames over MPI processes, for the trunk, of which every process has a copy.

The trunk is every round but the last. In one process, an upward pass leaves each block's values in `roots`,
where its parent reads them. Under MPI a process has only some of a parent's subgames. So `roots` gets an
extra entry for each sequence of those parents, which holds the sum over all processes. The parents read that.
"""

import numpy as np

from abstractions.support.arrays import Floats
from abstractions.treeplex import Treeplex
from solver.parallel.processes import Processes


class SubgameSums:
    """One player's treeplex, changed so that its trunk reads the sums over all processes' subgames.

    Attributes:
        plex: the treeplex with the extra entries.
        blocks, sequences: how many of each the trunk has. They come first.
    """

    def __init__(self, plex: Treeplex, processes: Processes) -> None:
        first, self.blocks = map(int, plex.levels[-3:-1])
        blocks, self._first_sum, self._processes = plex.blocks.copy(), len(plex.entries), processes
        parents = blocks[first : self.blocks]
        start, self.sequences = int(parents["start"][0]), int(parents["stop"][-1])
        parents["first_child"] = self._first_sum + parents["start"] - start
        parents["stop_child"] = self._first_sum + parents["stop"] - start
        entries = np.concatenate([plex.entries, np.arange(start, self.sequences)])
        self.plex = plex._replace(blocks=blocks, entries=entries)
        self._subgames = int(parents["entry"][-1] + parents["width"][-1])  # their first entry
        self._targets = plex.entries[self._subgames :] - start

    def join(self, roots: Floats) -> None:
        """Fills the extra entries, once an upward pass has been through this process's subgames."""
        sums = roots[self._first_sum :]
        sums[:] = np.bincount(self._targets, roots[self._subgames : self._first_sum], len(sums))
        self._processes.add(sums)
