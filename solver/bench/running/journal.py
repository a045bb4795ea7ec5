"""How a run's process talks to its supervisor."""

import json
from pathlib import Path

from solver.bench.runs import Row


class Journal:
    """A file with a row on each line, each more complete than the last. It outlives a killed process."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, row: Row) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row.to_json()) + "\n")

    def latest(self) -> Row:
        *whole_lines, _ = self.path.read_text(encoding="utf-8").rsplit("\n", 2)
        return Row.from_json(json.loads(whole_lines[-1]))

    def size(self) -> int:
        return self.path.stat().st_size
