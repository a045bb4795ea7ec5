"""The file through which a worker reports to its supervisor."""

import json
from pathlib import Path

from solver.bench.runs import Measurement


class ProgressFile:
    """A measurement on each line, each more complete than the last. It survives a killed worker."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, measurement: Measurement) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(measurement.to_json()) + "\n")

    def latest(self) -> Measurement:
        """The measurement on the last complete line."""
        *whole_lines, _ = self.path.read_text(encoding="utf-8").rsplit("\n", 2)
        return Measurement.from_json(json.loads(whole_lines[-1]))

    def size(self) -> int:
        return self.path.stat().st_size
