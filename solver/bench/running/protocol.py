"""The protocol of `--outside`: the job file that a program gets, and the lines that it prints.

docs/benchmarks.md specifies both.
"""

import json
from dataclasses import replace
from typing import Any

from abstractions import Spot
from abstractions.poker.betting.tree import betting_rounds
from solver.bench.runs import Measurement, RunSpec, Uncertified

VERSION = 1
LONGEST_TEXT = 80
LARGEST_NUMBER = 1e15

# What a program may print, and the type of each value. Other keys are ignored.
KEYS: dict[str, type] = {
    "version": str,
    "decisions": int,
    "precision": str,
    "build_seconds": float,
    "iteration": int,
    "seconds": float,
    "exploitability": float,
    "ev": float,
}
PROGRESS = {"iteration", "seconds", "exploitability"}  # these come together
_TYPE_NAMES = {str: "a text", int: "a whole number", float: "a finite number"}


class ProtocolError(Exception):
    """The program's output breaks the protocol. The message says how."""


def job(spot: Spot, run: RunSpec) -> dict[str, Any]:
    """The content of the job file: the spot with every decision spelled out, the target and the limits."""
    hands = spot.deck.hand_names
    return {
        "protocol": VERSION,
        "board": spot.board,
        "pot": spot.pot,
        "stack": spot.stack,
        "ranges": [
            {hand: weight for hand, weight in zip(hands, weights.tolist(), strict=True) if weight}
            for weights in spot.weights
        ],
        "decisions": [
            {"history": line + decision.history, "player": decision.player + 1, "actions": decision.actions}
            for betting in betting_rounds(spot)
            for line in betting.histories
            for decision in betting.decisions
            if not decision.waits
        ],
        "exploitability": run.gap / 2,
        "max_iterations": run.max_iterations,
        "time_limit": run.time_limit,
        "threads": run.settings.thread_count,
        "precision": run.precision or "auto",
    }


def after_line(measurement: Measurement, line: bytes, decisions: int) -> Measurement:
    """The measurement, updated by one line of the program's output. Our tree has `decisions` nodes."""
    values = _values(line)
    if values.get("decisions", decisions) != decisions:
        raise ProtocolError(
            f"It built another tree: it has {values['decisions']:,} decisions, and the job {decisions:,}."
        )
    if 0 < len(PROGRESS & values.keys()) < len(PROGRESS):
        raise ProtocolError("It must print iteration, seconds and exploitability on the same line.")
    if "iteration" in values:
        values["iterations"] = values.pop("iteration")
    common = {key: values.pop(key) for key in ("precision", "build_seconds", "seconds") if key in values}
    uncertified = replace(measurement.uncertified or Uncertified(), **values)
    return replace(measurement, **common, uncertified=uncertified)


def final_status(measurement: Measurement) -> str:
    """The status of a program that has ended without an error, going by its last figures."""
    run, stated = measurement.run, measurement.uncertified or Uncertified()
    if missing := [name for name, value in vars(stated).items() if value is None]:
        raise ProtocolError(f"It ended without stating its {', '.join(missing)}.")
    if not measurement.seconds:
        raise ProtocolError("Its last time must be above 0 seconds.")
    if (stated.exploitability or 0) <= run.gap / 2:
        return "converged"
    if run.max_iterations is not None and (stated.iterations or 0) >= run.max_iterations:
        return "iteration_limit"
    return "time_limit" if measurement.seconds >= run.time_limit else "stalled"


def _values(line: bytes) -> dict[str, Any]:
    """The known keys of a line, each checked for its type."""
    try:
        document = json.loads(line)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise ProtocolError("It printed a line that is not a JSON object. Other text belongs on stderr.")
    values = {key: document[key] for key in KEYS if key in document}
    for key, value in values.items():
        kind = KEYS[key]
        if type(value) not in ((int, float) if kind is float else (kind,)):
            raise ProtocolError(f"Its {key} must be {_TYPE_NAMES[kind]}.")
        if kind is str:
            values[key] = value[:LONGEST_TEXT]
        elif not abs(value) < LARGEST_NUMBER or (value < 0 and key != "ev"):
            raise ProtocolError(f"Its {key} is out of range.")
    return values
