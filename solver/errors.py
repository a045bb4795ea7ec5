"""The exception that means a fault in Saddle itself. For bad input there is `abstractions.InputError`."""

FAULT_EXIT_CODE = 4


class InternalError(RuntimeError):
    """A check of Saddle's own arithmetic failed, so no result can be trusted."""

    def __str__(self) -> str:
        return (
            f"{super().__str__()} This is a fault of Saddle's, not of your input. "
            "Please report it, with the game and the command."
        )
