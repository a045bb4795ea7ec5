"""Strategies as CSV and JSON, for people and for other programs."""

import shutil
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import IO, NamedTuple

from abstractions import InputError
from abstractions.support.errors import require_type, unknown
from abstractions.support.files import FilePath, atomic_write, require_path
from solver.evaluation.bounds import evaluate
from solver.evaluation.certificate import Certificate
from solver.formats import gambit, policy_file
from solver.formats.kinds import formats_of
from solver.formats.selection import Selection, Size, Writer
from solver.parallel.machine import format_bytes
from solver.strategy.strategy import Strategy, require_strategy


class Tool(NamedTuple):
    """Another program's format. `ending` is the one to suggest for a file's name."""

    writer: Callable[[Strategy], Callable[[IO[str]], object]]
    ending: str


TABLES = ("csv", "json")
TOOLS = {"gambit": Tool(gambit.writer, "txt"), "openspiel": Tool(policy_file.writer, "json")}


def export(
    strategy: Strategy,
    path: FilePath,
    *,
    format: str | None = None,
    expand: bool = False,
    board: str | None = None,
    history: str | None = None,
    threshold: float | None = None,
) -> Certificate | None:
    """Writes a strategy to a file, for people or for another program.

    Args:
        format: `csv`, `json`, `gambit` or `openspiel`. By default the name's ending picks CSV or JSON.
        expand: list every real board and hand, and not one for each class.
        board: only the decisions on exactly this board, such as `AsTd`.
        history: only the decisions whose history begins with these actions, such as `rc/` or `check,bet 20`.
        threshold: zero the probabilities below this, and rescale the rest.

    A large export of poker is refused before it is written, if by estimate the disk lacks the room.

    Returns:
        With a threshold, the certificate of the whole thresholded strategy, whatever part of it was written.
    """
    require_strategy("strategy", strategy)
    require_path(path)
    require_type("board", board, str | None, 'Spell its cards, as in "AsTd".')
    require_type("history", history, str | None, 'Spell its actions, as in "rc/".')
    require_type("format", format, str | None, 'Name one, as in "gambit".')
    return write_export(strategy, path, format, Selection(bool(expand), board, history), threshold)


def write_export(
    strategy: Strategy,
    path: FilePath,
    format: str | None,
    selection: Selection,
    threshold: float | None,
    announce: Callable[[Size], object] = lambda _: None,
) -> Certificate | None:
    """`export`, which calls `announce` before it writes a file that may be large."""
    format = _format(path, format)
    if threshold is not None:
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(
                f"The threshold must be a probability from 0 to 1, such as 0.01, not {threshold!r}."
            )
        strategy = strategy.thresholded(threshold)
    if format in TOOLS:
        selection.refuse(f"--format {format} writes the whole strategy")
        writer = Writer(TOOLS[format].writer(strategy))
    else:
        writer = formats_of(strategy).writer(strategy, format == "json", selection)
    certificate = None
    with atomic_write(path, "w") as file:
        if writer.size is not None:
            _require_space(path, writer.size)
            announce(writer.size)
        if threshold is not None:
            certificate = evaluate(strategy)
        writer.write(file)
    return certificate


def _require_space(path: FilePath, size: Size) -> None:
    free = shutil.disk_usage(Path(path).resolve().parent).free
    if size.bytes > free:
        raise InputError(
            f"The export would have {size}, but its disk has {format_bytes(free)} free. Export a part, with "
            "--board and --history, or choose another disk."
        )


def _format(path: FilePath, name: str | None) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    format = ending if name is None else name.strip().lower()
    if name is None and ending not in TABLES:
        raise InputError(
            f"Cannot tell the format of {path}. End its name in .csv or .json, or give --format "
            f"{' or '.join(TOOLS)}."
        )
    if format not in (*TABLES, *TOOLS):
        raise unknown("format", format, [*TABLES, *TOOLS])
    if ending in ("saddle", "efg", "nfg") or (format in TABLES and format != ending):
        wanted = TOOLS[format].ending if format in TOOLS else format
        raise InputError(f"The name {path} does not suit the format {format}. End it in .{wanted}.")
    return format
