"""Shows that reading a game takes time and memory in proportion to its file.

    python benchmarks/reading.py [SIZE...]

Each file is loaded in a fresh process. Time is CPU time, and memory is the rise in that process's peak.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import abstractions

EFG = 'EFG 2 R "" { "A" "B" }\n'
WIN, LOSS = 't "" 1 "" { 1, -1 }\n', 't "" 2 "" { -1, 1 }\n'


def bushy(size: int, own_outcomes: bool = False) -> Iterator[str]:
    """A full binary tree of perfect information, numbered as a heap."""
    yield EFG
    waiting = [1]
    while waiting:
        node = waiting.pop()
        if 2 * node + 1 <= size:
            yield f'p "" {1 + node.bit_length() % 2} {node} "set {node}" {{ "left" "right" }} 0\n'
            waiting += [2 * node + 1, 2 * node]
        else:
            yield f't "" {node} "" {{ {node}/7, -{node}/7 }}\n' if own_outcomes else (WIN, LOSS)[node % 2]


def deep(size: int) -> Iterator[str]:
    yield EFG
    for move in range(size // 2):
        yield f'p "" {1 + move % 2} {move + 1} "" {{ "stop" "go" }} 0\n' + (WIN, LOSS)[move % 2]
    yield WIN


def wide(size: int) -> Iterator[str]:
    yield EFG + 'c "" 1 "" { '
    yield from (f'"{move}" 1/{size} ' for move in range(size))
    yield "} 0\n"
    yield from ((WIN, LOSS)[move % 2] for move in range(size))


def square(size: int) -> list[range]:
    side = round(size**0.5)
    return [range(row, row + side) for row in range(side)]


def nfg(size: int) -> Iterator[str]:
    rows = square(size)
    yield f'NFG 1 R "" {{ "A" "B" }} {{ {len(rows)} {len(rows)} }}\n'
    yield from (f"{entry % 97}.5 -{entry % 97}.5 " for row in rows for entry in row)


def table(size: int) -> Iterator[str]:
    return (",".join(f"{entry % 97}.5" for entry in row) + "\n" for row in square(size))


FILES = {
    "bushy.efg": bushy,
    "outcomes.efg": lambda size: bushy(size, own_outcomes=True),
    "deep.efg": deep,
    "wide.efg": wide,
    "square.nfg": nfg,
    "square.csv": table,
}


def measure(path: Path) -> tuple[float, float]:
    """Seconds and bytes."""
    abstractions.load([[1]])  # imports the readers
    before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    abstractions.load(path)
    rise = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return time.process_time() - began, rise * (1 if sys.platform == "darwin" else 1024)


def main(sizes: list[int]) -> None:
    print("| file | nodes or entries | MB | seconds | µs each | peak MB | bytes each |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    workers = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, workers:
        for name, lines in FILES.items():
            for size in sizes:
                path = Path(folder, name)
                with path.open("w") as file:
                    file.writelines(lines(size))
                seconds, peak = workers.apply(measure, (path,))
                print(
                    f"| `{name}` | {size:,} | {path.stat().st_size / 1e6:.1f} | {seconds:.2f} | "
                    f"{1e6 * seconds / size:.1f} | {peak / 1e6:.0f} | {peak / size:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100_000, 1_000_000])
