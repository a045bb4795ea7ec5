"""One decision of a batch's first street, by board."""

import warnings
from collections.abc import Callable, Sequence

from abstractions import InputError
from abstractions.poker.betting.histories import Place
from abstractions.poker.cards.deck import RANKS
from abstractions.support.errors import InputWarning
from solver.studies.batch.folder import Folder
from solver.studies.reports.report import Report
from solver.studies.rows import Row, merged, normalised

SUIT_PATTERNS = ("rainbow", "two of a suit", "three of a suit", "four of a suit", "five of a suit")
PAIRINGS = ("unpaired", "paired", "trips", "quads")


def by_board(folder: Folder, history: str = "") -> Report:
    """A row for each solved board, in the order of the list."""
    manifest = folder.manifest()
    place = Place.find(manifest.example_spot, history)
    if place.decision and place.stage:
        raise InputError(
            "A batch keeps the figures of its first street only. For a later one, run it with "
            "--keep-strategies, and report on a board's .saddle file."
        )
    rows, missing, short, worst = [], [], 0, 0.0
    for board, weight in manifest.boards.items():
        if (summary := folder.summary(board, manifest)) is None:
            missing.append(board)
            continue
        row = summary.decisions[place.history]
        rows.append(row._replace(name=board, share=weight * row.share))
        short, worst = short + summary.missed_target, max(worst, summary.result["exploitability"])
    if not rows:
        raise InputError(f"No board in {folder.path} is solved yet. Run `saddle batch` again.")
    cautions = _cautions(len(manifest.boards), missing, short)
    for caution in cautions:
        warnings.warn(caution, InputWarning, stacklevel=2)
    notes = [
        "A share is the probability of the board, given that play is here: its weight in the list, times the "
        "weight of the pairs of hands that it leaves possible and that play this way.",
        f"The largest exploitability on any of the {len(rows):,} boards is {worst:.3g} chips a hand.",
        *cautions,
    ]
    rows = normalised(rows)
    return Report("board", manifest.name, place, "", rows, notes, _textures(rows))


def _cautions(listed: int, missing: list[str], short: int) -> list[str]:
    names = ", ".join(missing[:5]) + " and others" * (len(missing) > 5)
    cautions = {
        f"The report leaves out the unsolved boards, {len(missing):,} of {listed:,}: {names}.": len(missing),
        f"The solve stopped short of its target on {short:,} of {listed:,} boards.": short,
    }
    return [text for text, count in cautions.items() if count]


def _textures(rows: Sequence[Row]) -> dict[str, Sequence[Row]]:
    """The boards grouped in three ways. A way that leaves them in one group is omitted."""

    def grouped(names: Sequence[str], number: Callable[[str], int]) -> list[Row]:
        groups: dict[int, list[Row]] = {}
        for row in rows:
            groups.setdefault(number(row.name), []).append(row)
        return [merged(names[each], groups[each]) for each in sorted(groups)]

    downwards = RANKS[::-1]
    textures = {
        "highest card": grouped(downwards, lambda board: min(map(downwards.index, board[::2]))),
        "suits": grouped(SUIT_PATTERNS, lambda board: _most_alike(board[1::2]) - 1),
        "pairing": grouped(PAIRINGS, lambda board: _most_alike(board[::2]) - 1),
    }
    return {heading: groups for heading, groups in textures.items() if len(groups) > 1}


def _most_alike(letters: str) -> int:
    return max(map(letters.count, letters))
