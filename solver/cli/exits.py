"""The exit codes."""

import sys
from enum import IntEnum

from solver.errors import FAULT_EXIT_CODE


class Exit(IntEnum):
    DONE = 0
    REFUSED = 2
    SHORT_OF_TARGET = 3
    FAULT = FAULT_EXIT_CODE
    INTERRUPTED = 130


def interrupted() -> Exit:
    """Says that Ctrl-C ended a command which had no result to report."""
    print("Interrupted.", file=sys.stderr)
    return Exit.INTERRUPTED
