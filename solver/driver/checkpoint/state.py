"""Saves what a solve carries from one iteration to the next, and puts it back."""

import json
import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from abstractions import Game, InputError
from abstractions.support.errors import place
from abstractions.support.files import FilePath, check_writable, open_input, require_path
from solver.driver.checkpoint import file
from solver.driver.checkpoint.identity import game_record, method_record, require_same_game, saved_method
from solver.methods.base import Method, Resumable
from solver.parallel.processes import Processes
from solver.problem import PLAYERS, Plans, Problem
from solver.settings import require_positive
from solver.strategy.documents import field

EVERY = 600.0  # seconds between checkpoints, by default
Holders = Mapping[str, Resumable]  # by the name under which the file keeps their values


def require_resumable(method: Method) -> None:
    if not method.resumable:
        raise InputError(
            f"The method {method.name} has no checkpoints: it is not iterative, or does not save its state. "
            "Use ipm, egt, smoothing, dcfr, cfr+ or pcfr+, or see docs/long-runs.md for a method of your own."
        )


def check_options(path: FilePath | None, every: float | None, processes: Processes) -> None:
    require_positive("time between checkpoints", every)
    if path is not None:
        require_path(path)
        if processes.leads:
            check_writable(path)
    elif every is not None:
        raise InputError("A time between checkpoints needs a file for them. Give --checkpoint FILE too.")


def set_aside(path: FilePath, resume: FilePath | None) -> None:
    """Gives a second name to a file that the solve will replace without going on from it."""
    path = Path(path)
    if not path.is_file() or (resume is not None and path.samefile(resume)):
        return
    kept = path.with_name(f"{path.name}.old")
    try:
        kept.unlink(missing_ok=True)
        kept.hardlink_to(path)
    except OSError:
        raise InputError(f"{path} exists. Add --resume {path} to go on from it, or remove it.") from None
    logging.getLogger("solver").warning("%s exists and is not being resumed. It is kept as %s.", path, kept)


class Writer:
    """A write that fails is logged as a warning, since the solve and the last checkpoint are still good.

    Attributes:
        iteration: that of the last checkpoint written, if any.
    """

    def __init__(
        self, path: FilePath, every: float | None, game: Game, method: Method, gap: float | None
    ) -> None:
        self._path, self._every, self._last = path, every or EVERY, time.monotonic()
        self._header = {"game": game_record(game), "method": method_record(method), "gap": gap and float(gap)}
        self.iteration: int | None = None

    @property
    def due(self) -> bool:
        return time.monotonic() - self._last >= self._every

    def write(self, problem: Problem, holders: Holders, iteration: int) -> None:
        try:
            numbers, vectors = sorted_out(problem, holders)
            file.write(self._path, self._header | {"numbers": numbers}, vectors, problem)
            self.iteration = iteration
        except InputError as error:
            logging.getLogger("solver").warning(
                "No checkpoint at iteration %d; any earlier one is intact. %s", iteration, error
            )
        self._last = time.monotonic()


class Saved:
    """A checkpoint that was found whole, and of this game and method.

    Attributes:
        gap: the target that its solve was given, or None for the method's default.
        numbers: all its values but the vectors, by `holder/name`.
    """

    def __init__(
        self, path: FilePath, stack: ExitStack, game: Game, method: str | Method, processes: Processes
    ) -> None:
        """The file stays open until `stack` closes, so that a newer one cannot take its place meanwhile."""
        self._path, self._processes, header = path, processes, None
        with processes.together():
            require_path(path)
            if processes.leads:
                header = self._open(stack.enter_context(open_input(path)), game, method)
        header = processes.gather_all(header)[0]
        assert header is not None
        self.method = saved_method(header["method"], method)
        self.gap, self.numbers, self._vectors = header.get("gap"), header["numbers"], header["vectors"]

    def number(self, name: str, model: Any) -> Any:
        """A value that must be of the same form as `model`."""
        if name not in self.numbers or not _like(self.numbers[name], model):
            raise InputError(f"{self._path}: {name} is missing or damaged. Copy the file again.")
        return self.numbers[name]

    def restore(self, problem: Problem, holders: Holders) -> None:
        numbers, vectors = sorted_out(problem, holders)
        with self._processes.together():
            numbers = {name: self.number(name, model) for name, model in numbers.items()}
            if missing := [name for name in vectors if name not in self._vectors]:
                raise InputError(f"{self._path}: it lacks {missing[0]}, which {self.method.name} needs.")
        for name, pair in vectors.items():
            for player in PLAYERS:
                with self._reading(file.member_name(name, player), problem.whole_sizes[player]) as read:
                    self._processes.deal(pair[player][problem.owned[player]], read)
                problem.copy_trunk(player, pair[player])
        for owner, holder in holders.items():
            holder.restore({key: numbers.get(f"{owner}/{key}", each) for key, each in holder.saved().items()})

    def _open(self, stream: Any, game: Game, method: str | Method) -> dict[str, Any]:
        with place(self._path):
            self._reader = file.Reader(stream)
            header = self._reader.header
            require_same_game(field(header, "game", dict), game)
            saved_method(field(header, "method", dict), method)
            require_positive("gap", header.get("gap"))
            field(header, "numbers", dict)
            for name in dict.fromkeys(map(str, field(header, "vectors", list))):
                for player in PLAYERS:
                    self._reader.verify(file.member_name(name, player), game.sequences[player])
        return header

    @contextmanager
    def _reading(self, name: str, size: int) -> Iterator[Any]:
        if not self._processes.leads:
            yield None
            return
        with place(self._path), self._reader.vector(name, size) as read:
            yield read


def sorted_out(problem: Problem, holders: Holders) -> tuple[dict[str, Any], dict[str, Plans]]:
    """The holders' numbers and their pairs of vectors, by `holder/name`. Anything else is refused."""
    numbers, vectors = {}, {}
    wanted = [((size,), np.float64) for size in problem.sizes]
    for owner, holder in holders.items():
        if not isinstance(holder, Resumable):
            raise InputError("The state of a resumable method needs `saved` and `restore`.")
        for key, value in holder.saved().items():
            items = value if isinstance(value, tuple | list) else [value]
            if [(each.shape, each.dtype) for each in items if isinstance(each, np.ndarray)] == wanted:
                vectors[f"{owner}/{key}"] = value
                continue
            try:
                json.dumps(value := value.item() if isinstance(value, np.generic) else value)
            except TypeError:
                raise InputError(
                    f"The saved {key!r} must be plain numbers, or a float64 vector for each player."
                ) from None
            numbers[f"{owner}/{key}"] = value
    return numbers, vectors


def _like(value: Any, model: Any) -> bool:
    """A tuple fixes the length, and a list only the form of its items."""
    if isinstance(model, tuple):
        return isinstance(value, list) and len(value) == len(model) and all(map(_like, value, model))
    if isinstance(model, list):
        return isinstance(value, list) and all(_like(each, first) for first in model[:1] for each in value)
    return model is None or isinstance(value, int | float if isinstance(model, int | float) else type(model))
