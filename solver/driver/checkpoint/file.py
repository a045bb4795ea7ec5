"""The checkpoint file: a zip archive of a header and of vectors in the whole game's order.

Only the leading MPI process uses it, a piece at a time, so no shared disk or whole vector is needed.
"""

import hashlib
import json
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from abstractions import InputError
from abstractions.support.arrays import Floats
from abstractions.support.errors import place
from abstractions.support.files import FilePath, atomic_write, remove_drafts
from solver.parallel.distribution import Distribution
from solver.parallel.processes import PIECE
from solver.problem import PLAYERS, Plans
from solver.strategy.archive import HEADER, MAGIC, Archive
from solver.strategy.documents import require_version

FORMAT = "saddle-checkpoint"
VECTORS, WEIGHTS = 1, 2  # the versions: arrays over all sequences, or the engine's weights at their precision


def member_name(vector: str, player: int) -> str:
    return f"{vector}/player{player + 1}.npy"


def sealed(header: dict[str, Any]) -> dict[str, Any]:
    """Adds a digest of the header's fields, to detect edits that the archive's checksum would not."""
    text = json.dumps(header | {"digest": None})
    return header | {"digest": hashlib.sha256(text.encode()).hexdigest()[:32]}


def write(
    path: FilePath, header: dict[str, Any], vectors: Mapping[str, Plans], distribution: Distribution
) -> None:
    """Called by every process. A failure is an `InputError` on the leader, and leaves the old file."""
    processes = distribution.processes
    streams = [
        (member_name(name, p), distribution.whole_sizes[p], distribution.collect(p, pair[p]))
        for name, pair in vectors.items()
        for p in PLAYERS
    ]
    header = {"format": FORMAT} | header | {"vectors": list(vectors)}
    try:
        if processes.leads:
            remove_drafts(path)
            with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
                archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(sealed(header)))
                for name, size, pieces in streams:
                    with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                        layout = {"descr": distribution.dtype.str, "fortran_order": False, "shape": (size,)}
                        npy.write_array_header_1_0(member, layout)
                        member.writelines(piece.data for piece in pieces)
    finally:  # the other processes send their pieces whatever became of the file
        for _, _, pieces in streams:
            for _ in pieces:
                pass


class Reader(Archive):
    def __init__(self, file: IO[bytes]) -> None:
        cure = "Give a file that --checkpoint wrote."
        if file.read(len(MAGIC)) != MAGIC:
            raise InputError(f"This is not a checkpoint, or its start is damaged. {cure}")
        super().__init__(file)
        self.header = self.json(HEADER)
        found = self.header.get("format") if isinstance(self.header, dict) else None
        if found != FORMAT:
            raise InputError(f"This is {'a strategy, ' * (found == 'saddle')}not a checkpoint. {cure}")
        with place(HEADER):
            require_version(
                self.header, FORMAT, VECTORS if self.header.get("version") == VECTORS else WEIGHTS
            )
            if self.header.get("digest") != sealed(self.header)["digest"]:
                raise InputError("It was changed after it was written. Resume from the original file.")

    def verify(self, name: str, size: int, dtype: np.dtype[Any]) -> None:
        """Reads an array through, which tests its checksum."""
        buffer, words = np.empty(PIECE), size * dtype.itemsize // 8
        with self.vector(name, size, dtype) as read:
            for start in range(0, words, PIECE):
                read(buffer[: words - start])

    @contextmanager
    def vector(self, name: str, size: int, dtype: np.dtype[Any]) -> Iterator[Callable[[Floats], None]]:
        """Gives a function that fills an array with the next bytes of a member."""
        with self._member(name) as (member, length):

            def read(piece: Floats) -> None:
                piece[:] = np.frombuffer(member.read(piece.nbytes), np.float64, len(piece))

            if (
                npy.read_magic(member) != (1, 0)
                or npy.read_array_header_1_0(member) != ((size,), False, dtype)
                or length - member.tell() != dtype.itemsize * size
            ):
                raise InputError(f"{name} is damaged: it must hold {size:,} of {dtype}. Copy it again.")
            yield read
