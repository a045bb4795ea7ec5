"""The sequence form as a NumPy archive. A and the labels are streamed, so neither is ever held whole."""

import itertools
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike, NDArray

from abstractions.formats.matrices.blocks import payoff_block
from abstractions.game import Game
from abstractions.support.arrays import starts

VERSION = 1
LABELS_AT_ONCE = 10_000
LONGEST_LABEL = 1_000  # NumPy pads every label to the longest


def write(game: Game, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        e, f = game.constraint_vectors()
        rows, columns = game.block_offsets
        _put(archive, version=VERSION, game=game.name, abstraction=game.abstraction, e=e, f=f)
        _put(archive, row_offsets=rows, column_offsets=columns)
        _put_payoff(archive, game)
        for player, (name, side) in enumerate((("E", "row"), ("F", "column"))):
            matrix = game.treeplexes[player].constraint_matrix()
            parts = {
                f"{name}_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")
            }
            _put(archive, **parts)
            _put_labels(archive, f"{side}_labels", partial(game.sequence_labels, player), matrix.shape[1])
            _put_labels(archive, f"{name}_row_labels", partial(game.infoset_labels, player), matrix.shape[0])


def file_bytes(game: Game) -> int:
    """An estimate of the file's size after compression."""
    return 2 * game.nonzeros + 15 * sum(game.sequences)


def _put_payoff(archive: zipfile.ZipFile, game: Game) -> None:
    """Writes A in CSR form. A zip file takes one member at a time, so each block is built twice."""
    index = np.int32 if max(game.nonzeros, *game.sequences) < 2**31 else np.int64
    firsts, lengths = game.block_offsets[1][:-1], []

    def columns() -> Iterator[NDArray[Any]]:
        for number, first in enumerate(firsts):
            block = payoff_block(game, number)
            lengths.append(np.diff(block.indptr))
            yield block.indices + first

    values = (payoff_block(game, number).data for number in range(len(firsts)))
    _stream(archive, "A_data", np.float64, game.nonzeros, values)
    _stream(archive, "A_indices", index, game.nonzeros, columns())
    _put(archive, A_indptr=starts(np.concatenate(lengths)).astype(index), A_shape=game.sequences)


def _put_labels(archive: zipfile.ZipFile, name: str, labels: Callable[[], Iterator[str]], count: int) -> None:
    """Writes the labels as one array. They are generated twice: first to find the longest."""
    longest, waiting = min(max(map(len, labels())), LONGEST_LABEL), labels()
    pieces = iter(lambda: list(itertools.islice(waiting, LABELS_AT_ONCE)), [])
    _stream(archive, name, f"U{longest}", count, pieces)


def _put(archive: zipfile.ZipFile, **arrays: Any) -> None:
    for name, array in arrays.items():
        with _member(archive, name) as member:
            npy.write_array(member, np.asarray(array), allow_pickle=False)


def _stream(archive: zipfile.ZipFile, name: str, kind: DTypeLike, length: int, pieces: Iterable[Any]) -> None:
    """Writes one vector, a piece at a time."""
    header = {"descr": npy.dtype_to_descr(np.dtype(kind)), "fortran_order": False, "shape": (length,)}
    with _member(archive, name) as member:
        npy.write_array_header_1_0(member, header)
        for piece in pieces:
            member.write(np.asarray(piece, kind).tobytes())


def _member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    return archive.open(f"{name}.npy", "w", force_zip64=True)
