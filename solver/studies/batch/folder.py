"""A batch's folder: `batch.json`, which says what is being solved, and a summary for each solved board.

Every file is written atomically, and a board's summary last. So a board is solved if it has a summary.
"""

import hashlib
import json
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from abstractions import InputError, Spot
from abstractions.formats.poker.as_json import HOLDEM, rules_from_json
from abstractions.poker.betting.histories import Place
from abstractions.support.errors import place
from abstractions.support.files import FilePath, atomic_write, check_writable, make_folder, open_input
from solver.driver.checkpoint.identity import described_changes
from solver.driver.checkpoint.lock import exclusive_use
from solver.strategy.documents import field, require_version
from solver.strategy.strategy import Strategy
from solver.studies.batch.board_lists import DECK
from solver.studies.batch.summaries import Summary, first_street
from solver.studies.rows import Row

MANIFEST, FORMAT, VERSION = "batch.json", "saddle-batch", 1


@dataclass(frozen=True)
class Manifest:
    """What a batch solves.

    Attributes:
        name: of the spot's file. It may change from run to run.
        spot: from `spot_record`. Only the length of its board matters.
        options: those of the solve that can change its answer.
        boards: the weight of each.
        every_flop: whether the boards are `all`.
    """

    name: str
    spot: dict[str, Any]
    options: dict[str, Any]
    boards: dict[str, float]
    every_flop: bool

    @cached_property
    def digest(self) -> str:
        """Identifies the spot and the options. Each summary repeats it."""
        text = json.dumps([self._spot_fields(), self.options], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    @cached_property
    def example_spot(self) -> Spot:
        """The spot on some board. The betting tree is the same on all."""
        return cast(Spot, rules_from_json(HOLDEM, self.spot))

    @cached_property
    def decisions(self) -> dict[str, int]:
        """By history, the number of actions at each decision that a summary has."""
        places = first_street(Place.find(self.example_spot))
        return {each.history: len(each.decision.actions) for each in places}

    def difference(self, other: "Manifest") -> str:
        """How the spot or the options differ from another batch's, or an empty text if they do not."""
        if changes := described_changes(_as_saved(self._spot_fields()), _as_saved(other._spot_fields())):
            return f"another spot, {self.name[:200]}: {changes}"
        changes = described_changes(_as_saved(self.options), _as_saved(other.options))
        return changes and f"other options: {changes}"

    def _spot_fields(self) -> dict[str, Any]:
        return self.spot | {"board": f"{len(self.spot['board']) // 2} cards"}


class Folder:
    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)

    def has_manifest(self) -> bool:
        return os.path.lexists(self.path / MANIFEST)

    def summary_path(self, board: str) -> Path:
        return self.path / f"{board}.json"

    def strategy_path(self, board: str) -> Path:
        return self.path / f"{board}.saddle"

    def holds(self, board: str) -> bool:
        """Whether there is any file of the board."""
        return self.summary_path(board).exists() or self.strategy_path(board).exists()

    def is_solved(self, board: str, with_strategy: bool) -> bool:
        return self.summary_path(board).exists() and (not with_strategy or self.strategy_path(board).exists())

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Makes the folder, and keeps other batches out of it."""
        make_folder(self.path)
        check_writable(self.path / MANIFEST)
        with ExitStack() as stack:
            try:
                stack.enter_context(exclusive_use(self.path / MANIFEST))
            except InputError as error:
                if isinstance(cause := error.__context__, OSError):  # the lock's file did not open
                    raise InputError(
                        f"Cannot lock {self.path} through {cause.filename}: {cause.strerror}. "
                        "Choose another --out."
                    ) from None
                raise InputError(
                    f"Another batch is using {self.path}. Wait for it to end, or choose another --out."
                ) from None
            yield

    def manifest(self) -> Manifest:
        if not self.has_manifest():
            raise InputError(
                f"{self.path} is not the folder of a batch: it has no {MANIFEST}. Check the path."
            )
        with _document(self.path / MANIFEST, "Choose another folder.") as document:
            if document["format"] != FORMAT:
                raise ValueError
            require_version(document, FORMAT, VERSION)
            boards = {DECK.spell(DECK.parse(each)): _number(w) for each, w in document["boards"].items()}
            name, spot, options = (field(document, "name", str), document["spot"], dict(document["options"]))
            field(spot, "board", str)
            return Manifest(name, spot, options, boards, bool(document["every_flop"]))

    def save_manifest(self, manifest: Manifest) -> None:
        _write(self.path / MANIFEST, {"format": FORMAT, "version": VERSION} | asdict(manifest))

    def summary(self, board: str, manifest: Manifest) -> Summary | None:
        """The board's summary, or None if it is not solved yet."""
        if not (path := self.summary_path(board)).exists():
            return None
        with _document(path, "Delete it, and run the batch again.") as document:
            if (document["batch"], document["board"]) != (manifest.digest, board):
                raise InputError(
                    "It is of another spot, board or options. Delete it, or choose another folder."
                )
            decisions = {history: _row(board, each) for history, each in document["decisions"].items()}
            if {history: len(row.frequency) for history, row in decisions.items()} != manifest.decisions:
                raise ValueError
            result = document["result"] | {"exploitability": _number(document["result"]["exploitability"])}
            return Summary(result, bool(document["short"]), list(map(int, document["idle_locks"])), decisions)

    def save_strategy(self, board: str, strategy: Strategy) -> None:
        """First removes any older summary, which a kill would leave beside a strategy that it is not of."""
        self.summary_path(board).unlink(missing_ok=True)
        strategy.save(self.strategy_path(board))

    def save_summary(self, board: str, manifest: Manifest, summary: Summary) -> None:
        decisions = {
            history: {"weight": row.share, "equity": row.equity, "ev": row.ev, "frequency": row.frequency}
            for history, row in summary.decisions.items()
        }
        document = {"batch": manifest.digest, "board": board} | {
            "result": summary.result,
            "short": summary.missed_target,
            "idle_locks": summary.idle_locks,
            "decisions": decisions,
        }
        _write(self.summary_path(board), document)


@contextmanager
def _document(path: Path, cure: str) -> Iterator[Any]:
    """Yields a file's JSON. If the block finds a field missing or of the wrong type, the file is refused."""
    with open_input(path, "r") as file:
        text = file.read()
    with place(path):
        try:
            yield json.loads(text)
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
            raise InputError(f"This file is damaged, or `saddle batch` did not write it. {cure}") from None


def _write(path: Path, document: dict[str, Any]) -> None:
    with atomic_write(path, "w") as file:
        json.dump(document, file, indent=1)
        file.write("\n")


def _row(board: str, decision: dict[str, Any]) -> Row:
    weight, equity, ev = (_number(decision[name]) for name in ("weight", "equity", "ev"))
    return Row(board, weight, equity, ev, tuple(map(_number, decision["frequency"])))


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError
    return float(value)


def _as_saved(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields as they come back from JSON, without those that are left to their defaults."""
    return {key: json.loads(json.dumps(value)) for key, value in fields.items() if value is not None}
