"""What a batch is asked to solve, checked before any board is, and fitted to what its folder holds."""

import dataclasses
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from abstractions import Game, InputError, Spot
from abstractions.poker.game import PokerGame
from solver.driver.choice import given_method
from solver.methods import options_of
from solver.methods.base import Method
from solver.settings import Settings, amount
from solver.studies.batch.board_lists import DECK, read_boards
from solver.studies.batch.flops import all_flops
from solver.studies.batch.folder import Folder, Manifest
from solver.studies.batch.spots import on_board, read_boardless_spot, read_spot, spot_record

ALL = "all"


@dataclass(frozen=True)
class Options:
    """The options of `solve` that a batch takes. The last three may change from run to run."""

    method: str | Method = "auto"
    gap: float | str | None = None
    exploitability: float | str | None = None
    max_iterations: int | None = None
    time_limit: float | None = None
    precision: str = "auto"
    abstraction: str = "lossless"
    threads: int | None = None
    memory_limit: int | None = None
    size_limit: int | None = None

    def game(self, spot: Spot, name: str) -> PokerGame:
        return PokerGame(spot, self.abstraction, name=name, size_limit=self.size_limit)

    def keywords(self) -> dict[str, Any]:
        """Those for `solver.solve`."""
        return {
            name: value for name, value in vars(self).items() if name not in ("abstraction", "size_limit")
        }

    def record(self, game: Game) -> dict[str, Any]:
        """Those that can change an answer, each in one spelling. A bad option is refused."""
        gap, half = amount("gap", self.gap, game), amount("exploitability", self.exploitability, game)
        if gap and half:
            raise InputError(
                "Give a gap or an exploitability, not both: the gap is twice the exploitability."
            )
        gap = 2 * half if half else gap
        settings = Settings(
            gap, self.max_iterations, self.time_limit, self.threads, self.memory_limit, self.precision
        )
        method = given_method(self.method)
        return {
            "method": method and method.name,
            "settings": method and options_of(method),
            "gap": gap and float(f"{gap:.12g}"),
            "max_iterations": self.max_iterations,
            "time_limit": self.time_limit and float(self.time_limit),
            "precision": settings.precision,
            "abstraction": game.abstraction,
        }


def plan(path: str, boards: str, options: Options) -> tuple[Spot, Manifest]:
    """Reads a spot's file and `--boards`."""
    spot, every_flop = read_spot(path), boards.strip().lower() == ALL
    if every_flop:
        spot = spot or read_boardless_spot(path, 3)
        if spot.deck.length(0) != 3:
            raise InputError(
                f"--boards all means every flop, but the board of {path} has {spot.deck.length(0)} cards. "
                "List boards of that length, or give the spot a flop."
            )
        weights = all_flops(spot)
    else:
        weights = read_boards(boards, spot.deck.length(0) if spot else None)
        spot = spot or read_boardless_spot(path, len(DECK.parse(next(iter(weights)))))
    name = Path(path).name
    game = options.game(on_board(spot, spot.board)[0], name)  # what it refuses, it would on any board
    return spot, Manifest(name, spot_record(spot), options.record(game), weights, every_flop)


def settle(folder: Folder, asked: Manifest) -> list[str]:
    """Writes the folder's manifest, and returns the boards of `asked` as the folder spells them.

    Listed boards join those that are solved already, while `all` replaces them.
    """
    held = folder.manifest() if folder.has_manifest() else None
    solved = [board for board in (held.boards if held else ()) if folder.holds(board)]
    if held and solved:
        if difference := held.difference(asked):
            raise InputError(
                f"{folder.path} was made from {difference}. Repeat that run, or choose another --out."
            )
        spellings = {frozenset(DECK.parse(board)): board for board in held.boards}
        boards = {spellings.get(frozenset(DECK.parse(each)), each): w for each, w in asked.boards.items()}
        if asked.every_flop:
            manifest = dataclasses.replace(asked, boards=boards)
        elif not held.every_flop:
            kept = {board: held.boards[board] for board in solved if board not in boards}
            manifest = dataclasses.replace(asked, boards=kept | boards)
        elif other := next((board for board in boards if board not in held.boards), None):
            raise InputError(
                f"{folder.path} is a batch of all flops, where a flop in other suits stands for {other}. "
                "Choose another --out."
            )
        else:
            manifest = held
    else:
        manifest, boards = asked, asked.boards
        for path in map(folder.strategy_path, () if held else boards):
            if os.path.lexists(path):
                raise InputError(f"{path} is not from a batch, and would be lost. Choose another --out.")
    for board in boards:
        folder.summary(board, manifest)  # refuses one that is damaged, or is of another batch
    folder.save_manifest(manifest)
    return list(boards)
