"""Strategies as CSV and JSON, for people and for other programs."""

from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from abstractions import InputError
from abstractions.errors import require_type
from abstractions.files import FilePath, atomic_write, require_path
from solver.strategy.strategy import Part, Strategy, require_strategy

if TYPE_CHECKING:
    from solver.certificate import Certificate

SUFFIXES = (".csv", ".json")


def export(
    strategy: Strategy,
    path: FilePath,
    *,
    expand: bool = False,
    board: str | None = None,
    history: str | None = None,
    threshold: float | None = None,
) -> "Certificate | None":
    """Writes a strategy to a `.csv` or `.json` file, a board at a time.

    Args:
        expand: list every real board and hand, and not one for each class.
        board: only the decisions on exactly this board, such as `AsTd`.
        history: only the decisions whose history begins so, such as `rc/`.
        threshold: zero the probabilities below this, and rescale the rest.

    Returns:
        With a threshold, the certificate of the whole thresholded strategy, whatever part of it was written.
    """
    require_strategy("strategy", strategy)
    require_path(path)
    require_type("board", board, str | None, 'Spell its cards, as in "AsTd".')
    require_type("history", history, str | None, 'Spell its actions, as in "rc/".')
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"Cannot tell the format of {path}. End its name in {' or '.join(SUFFIXES)}.")
    if threshold is not None:
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(
                f"The threshold must be a probability from 0 to 1, such as 0.01, not {threshold!r}."
            )
        strategy = strategy.thresholded(threshold)
    write, certificate = strategy.writer(suffix == ".json", Part(expand, board, history)), None
    with atomic_write(path, "w") as file:
        if threshold is not None:
            from solver.evaluation import evaluate  # only this needs Numba

            certificate = evaluate(strategy)
        write(file)
    return certificate
