"""The size past which a game is refused, before memory is taken for it."""

from abstractions.support.errors import InputError

SIZE_LIMIT = 20_000_000  # nodes of a tree, entries of a matrix, or pairs of a board and a hand


def require_size(what: str, count: float, limit: int | None = None) -> None:
    """Refuses a game with more than `limit` of `what`, such as `nodes`. None stands for `SIZE_LIMIT`."""
    limit = SIZE_LIMIT if limit is None else limit
    if count > limit:
        figure = f"{count:,.0f}" if count < 1e15 else f"{min(count, 1e300):.1e}"
        raise InputError(
            f"The game is too large: {figure} {what}, and the size limit is {limit:,}. Choose a smaller "
            "game, or raise the limit with --size-limit (size_limit= in Python)."
        )
