"""How a pair of arrays, one for each player, is spread over MPI processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from abstractions.support.arrays import Floats
from solver.parallel.processes import Processes
from solver.parallel.threads import aligned


class Distribution:
    """Every process has the trunk's part of an array, followed by that of its own subgames.

    Arrays travel as words of eight bytes, so each part must fill whole words.

    Attributes:
        sizes: by player, the length of this process's array.
        owned: the entries that this process counts in sums. Only the leader counts the trunk, so the
            processes' slices, in order, make up the whole game's array.
        whole_sizes: the length of that.
    """

    def __init__(
        self, processes: Processes, sizes: Sequence[int], trunk_sizes: Sequence[int], dtype: Any = np.float64
    ) -> None:
        self.processes, self.sizes, self.dtype, self._trunks = processes, sizes, np.dtype(dtype), trunk_sizes
        self.owned = [slice(0 if processes.leads else trunk_sizes[p], sizes[p]) for p in (0, 1)]
        self.whole_sizes = [int(processes.total(own.stop - own.start)) for own in self.owned]

    def collect(self, player: int, array: NDArray[Any]) -> Iterator[Floats]:
        """Yields on the leader the words of the whole game's array. All must exhaust the iterator."""
        return self.processes.collect(array[self.owned[player]].view(np.float64))

    def scatter(self, player: int, array: NDArray[Any], read: Callable[[Floats], None]) -> None:
        """Fills every process's array, from the words of the whole game's that `read` gives the leader."""
        self.processes.scatter(array[self.owned[player]].view(np.float64), read)
        self.processes.broadcast(array[: self._trunks[player]].view(np.float64))

    def gather(self, player: int, array: NDArray[Any]) -> NDArray[Any]:
        """The whole game's array on the leader, and an empty one elsewhere."""
        if self.processes.size == 1:
            return array
        whole, filled = aligned(self.processes.leads * self.whole_sizes[player] * self.dtype.itemsize // 8), 0
        for piece in self.collect(player, array):
            whole[filled : filled + len(piece)] = piece
            filled += len(piece)
        return whole.view(self.dtype)
