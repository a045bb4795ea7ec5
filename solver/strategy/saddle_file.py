"""The `.saddle` file: a header that names the kind of game, and the members that this kind keeps."""

from pathlib import Path

from abstractions import InputError
from abstractions.support.errors import place
from abstractions.support.files import FilePath, atomic_write, check_writable, open_input, require_path
from solver.strategy.archive import HEADER, MAGIC, Archive, write_archive
from solver.strategy.documents import field, require_version
from solver.strategy.general import tables as general
from solver.strategy.poker import tables as poker
from solver.strategy.strategy import Strategy

FORMAT, VERSION = "saddle", 1
READERS = {"limit": poker.read, "holdem": poker.read, "general": general.read}  # by the kind of game


def check_destination(path: FilePath) -> None:
    """Refuses a path that cannot take a strategy. Call it before a long job."""
    require_path(path)
    check_writable(path)
    if Path(path).suffix.lower() != ".saddle":
        raise InputError(
            f"A strategy is saved to a .saddle file, not {path}. For CSV or JSON, run `saddle export` on "
            "that file, or call solver.export."
        )


def save(strategy: Strategy, path: FilePath) -> None:
    """Writes the game, both players' strategies and the record of the solve to one file."""
    check_destination(path)
    contents = strategy.contents()
    game = {"name": strategy.name} | contents.game
    header = {"format": FORMAT, "version": VERSION, "game": game, "record": strategy.record} | contents.header
    with atomic_write(path) as file:
        write_archive(file, {HEADER: header, **contents.members})


def load(path: FilePath) -> Strategy:
    """Reads a `.saddle` file, and checks that it holds a whole strategy."""
    with open_input(path) as file, place(path):
        if file.read(len(MAGIC)) != MAGIC or HEADER not in (archive := Archive(file)):
            raise InputError(
                "This is not a .saddle file. Give one that `saddle solve --out` wrote, or an export saved "
                "as .csv or .json."
            )
        header = archive.json(HEADER)
        if isinstance(header, dict) and header.get("format") == f"{FORMAT}-checkpoint":
            raise InputError(
                "This is a checkpoint. For its strategy, run `saddle solve GAME --resume FILE "
                "--max-iterations 0 --out FILE.saddle`."
            )
        with place(HEADER):
            require_version(header, FORMAT, VERSION)
            game = field(header, "game", dict)
            if (kind := field(game, "kind", str)) not in READERS:
                raise InputError(
                    f"This release knows no games of the kind {kind[:40]!r}. Upgrade saddle-poker."
                )
            field(game, "name", str)
            field(header, "record", dict)
        return READERS[kind](archive, header)
