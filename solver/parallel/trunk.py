"""Where the ranks' shards meet the trunk, of which every rank has a copy.

On one rank, a block collects what its children leave in `roots`. On several, the shards' parents collect
from *ghost* entries instead, one for each of their sequences, which hold the sum over all ranks' shards.
"""

import numpy as np

from abstractions.support.arrays import Floats
from abstractions.treeplex import Treeplex
from solver.parallel.processes import Processes


class Trunk:
    """One player's.

    Attributes:
        plex: the treeplex with the ghosts.
        blocks, sequences: how many of each the trunk has. They come first.
    """

    def __init__(self, plex: Treeplex, processes: Processes) -> None:
        first, self.blocks = map(int, plex.levels[-3:-1])
        blocks, self._ghosts, self._processes = plex.blocks.copy(), len(plex.entries), processes
        parents = blocks[first : self.blocks]
        start, self.sequences = int(parents["start"][0]), int(parents["stop"][-1])
        parents["first_child"] = self._ghosts + parents["start"] - start
        parents["stop_child"] = self._ghosts + parents["stop"] - start
        entries = np.concatenate([plex.entries, np.arange(start, self.sequences)])
        self.plex = plex._replace(blocks=blocks, entries=entries)
        self._shards = int(parents["entry"][-1] + parents["width"][-1])  # their first entry
        self._targets = plex.entries[self._shards :] - start

    def join(self, roots: Floats) -> None:
        """Fills the ghosts, once an upward pass has been through this rank's shards."""
        ghosts = roots[self._ghosts :]
        ghosts[:] = np.bincount(self._targets, roots[self._shards : self._ghosts], len(ghosts))
        self._processes.add(ghosts)
