"""The size and the memory past which a game is refused, before memory is taken for it."""

from abstractions.support.errors import InputError

SIZE_LIMIT = 20_000_000  # nodes of a tree, entries of a matrix, or pairs of a board and a hand
PYTHON_BYTES = 150_000_000  # what the process holds before it reads a game: Python and its libraries


def require_size(what: str, count: float, limit: int | None = None) -> None:
    """Refuses a game with more than `limit` of `what`, such as `nodes`. None stands for `SIZE_LIMIT`."""
    limit = SIZE_LIMIT if limit is None else limit
    if count > limit:
        figure = f"{count:,.0f}" if count < 1e15 else f"{min(count, 1e300):.1e}"
        raise InputError(
            f"The game is too large: {figure} {what}, and the size limit is {limit:,}. Choose a smaller "
            "game, or raise the limit with --size-limit (size_limit= in Python)."
        )


def require_room(needed: float, memory_limit: float | None) -> None:
    """Refuses to read a game if that would take `needed` bytes, and the process would pass its limit."""
    if memory_limit is not None and PYTHON_BYTES + needed > memory_limit:
        raise InputError(
            f"Reading the game needs about {(PYTHON_BYTES + needed) / 1e6:,.0f} MB or more, but the memory "
            f"limit is {memory_limit / 1e6:,.6g} MB. Choose a smaller game, or raise the limit with "
            "--memory-limit (memory_limit= in Python)."
        )
