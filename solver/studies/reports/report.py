"""What a report holds, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from abstractions.poker.betting.histories import Place
from solver.studies.rows import Row


@dataclass(frozen=True)
class Report:
    """One decision's figures in groups.

    Attributes:
        key: what a row stands for: `category`, `draw`, `card` or `board`.
        board: the cards that all rows have in common.
        rows: their shares sum to 1.
        notes: sentences for the page, on how to read the rows and how far to trust them.
        regroupings: the same decision grouped in other ways, for the page, by what a row stands for.
    """

    key: str
    game: str
    place: Place
    board: str
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    regroupings: dict[str, Sequence[Row]] = field(default_factory=dict)

    @property
    def actions(self) -> tuple[str, ...]:
        return self.place.decision.actions

    @property
    def situation(self) -> str:
        """Such as `Player 2 to act on Ks7h2d after check`."""
        board = f" on {self.board}" if self.board else ""
        history = f"after {self.place.history.rstrip('/')}" if self.place.history else "at the start"
        return f"Player {self.place.decision.player + 1} to act{board} {history}"
