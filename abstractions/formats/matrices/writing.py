"""Writes a game's sequence form for other tools, in the format that a file's name asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

from abstractions.formats.matrices import mps, npz
from abstractions.formats.matrices.blocks import largest_block
from abstractions.game import Game
from abstractions.poker.game import PokerGame
from abstractions.support.errors import InputError
from abstractions.support.files import FilePath, atomic_write

# What writing holds at its peak, as measured. A is never held whole, but E and F are.
BYTES_A_SEQUENCE, BYTES_A_BLOCK_ENTRY = 65, 100


class MatrixFormat(NamedTuple):
    write: Callable[[Game, IO[bytes]], None]
    file_bytes: Callable[[Game], int]  # an estimate, made without building the game


FORMATS = {".npz": MatrixFormat(npz.write, npz.file_bytes), ".mps": MatrixFormat(mps.write, mps.file_bytes)}


def matrix_format(path: FilePath) -> MatrixFormat:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name with {' or '.join(FORMATS)}.")
    return FORMATS[suffix]


def write_matrices(game: Game, path: FilePath) -> None:
    """Writes A, E, F, e and f to a `.npz` file, or the linear program to a `.mps` file."""
    write = matrix_format(path).write
    with atomic_write(path) as file:
        write(game, file)


def memory_bytes(game: Game) -> int:
    """An estimate of the memory that either format needs, made without building the game."""
    boards = game.boards() if isinstance(game, PokerGame) else ()
    small_blocks = sum(32 * deal.counts[0] * deal.counts[1] for _, deal in boards)
    return BYTES_A_SEQUENCE * sum(game.sequences) + BYTES_A_BLOCK_ENTRY * largest_block(game) + small_blocks
