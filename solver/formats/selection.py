"""Which part of a strategy an export lists, and what a format makes of that."""

from collections.abc import Callable
from typing import IO, NamedTuple

from abstractions import InputError
from solver.parallel.machine import format_bytes


class Selection(NamedTuple):
    """The arguments of `solver.export` that only poker's CSV and JSON exports take."""

    expand: bool = False
    board: str | None = None
    history: str | None = None

    def refuse(self, reason: str) -> None:
        """Raises if any option is set. `reason` says why this export cannot take it."""
        for name, value in self._asdict().items():
            if value is not None and value is not False:
                raise InputError(
                    f"--{name} is for CSV and JSON exports of poker, and {reason}. Leave it out."
                )


class Size(NamedTuple):
    """An estimate of an export's size. In JSON, a row is a situation."""

    rows: int
    bytes: int

    def __str__(self) -> str:
        return f"about {float(f'{self.rows:.2g}'):,.0f} rows and {format_bytes(float(f'{self.bytes:.2g}'))}"


class Writer(NamedTuple):
    """An export that is ready to be written. Only one of poker that may be large has a `size`."""

    write: Callable[[IO[str]], object]
    size: Size | None = None
