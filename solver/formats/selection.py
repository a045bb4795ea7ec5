"""The options that choose which part of a strategy an export lists."""

from typing import NamedTuple

from abstractions import InputError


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
