"""The endgames published with Libratus: a round, a board, a pot and both players' reach."""

import re
from dataclasses import replace

from abstractions.poker.rules.spot import Spot
from abstractions.support.checks import quote
from abstractions.support.errors import InputError, place, unknown

KEYS = ("-round", "-board", "-pot", "-reach")
HANDS = 1326  # in the order of `Deck.hands`
STACK = 20_000  # of each player, when the hand began
BIG_BLIND = 100
FORM = "A Libratus endgame has the four lines -round, -board, -pot and -reach."

Word = tuple[int, int, str]  # with its line and column


def parse_libratus(text: str) -> Spot:
    """The spot of an endgame. The file gives no bet sizes, so it has the defaults of `Spot`."""
    sections = _sections(text)
    if missing := [key for key in KEYS if not sections.get(key)]:
        raise InputError(
            f"It gives no {missing[0]}. {FORM} A .txt file may also be PioSOLVER's (#Board#, #Pot#, ...) or "
            "TexasSolver's (set_board, set_pot, ...). If it is another kind of game, give the file that "
            "kind's suffix, such as .csv, .efg or .game."
        )
    (stage,), (pot,) = (_numbers(sections, key, 1) for key in ("-round", "-pot"))
    reach = _numbers(sections, "-reach", 2 * HANDS)
    if pot % 2 or not 0 < pot <= 2 * STACK:
        raise InputError(
            f"Line {sections['-pot'][0][0]}: the pot must be an even number from 2 to {2 * STACK}, as each "
            f"player has put in half of it, not {pot:g}."
        )
    board = "".join(word for _, _, word in sections["-board"])
    spot = Spot(board, int(pot), STACK - int(pot) // 2, (reach[:HANDS], reach[HANDS:]), hand_order="libratus")
    if stage != 5 - spot.rounds:
        raise InputError(
            f"Line {sections['-round'][0][0]}: the board {spot.board} is of round {5 - spot.rounds}, not "
            f"{stage:g}. Round 2 is the flop, 3 the turn, and 4 the river."
        )
    return with_big_blind(spot)


def with_big_blind(spot: Spot) -> Spot:
    """The spot with no bet below the big blind of these endgames.

    `min_bet` is set only if some bet could be smaller. Otherwise the tree is the same without it, and so the
    spot stays equal to that of strategies and checkpoints that were saved without it.
    """
    tables = [spot.bets, spot.donks or {}]
    sizes = [
        size for table in tables for streets in table.values() for each in streets.values() for size in each
    ]
    if spot.add_lines or any(size.steps or size.share * spot.pot + size.chips < BIG_BLIND for size in sizes):
        return replace(spot, min_bet=BIG_BLIND)
    return spot


def _sections(text: str) -> dict[str, list[Word]]:
    """The words after each key. Those before the first key are a title."""
    sections: dict[str, list[Word]] = {}
    words: list[Word] = []
    for number, line in enumerate(text.split("\n"), 1):
        for word in re.finditer(r"[^\s,;=]+", line.partition("#")[0]):
            if not re.match("-[a-z]", key := word[0].lower()):
                words.append((number, word.start() + 1, word[0]))
                continue
            with place(f"Line {number}, column {word.start() + 1}"):
                if key not in KEYS:
                    raise unknown("key", key, KEYS)
                if key in sections:
                    raise InputError(f"{key} is given twice. Keep one endgame in a file.")
            words = sections[key] = []
    return sections


def _numbers(sections: dict[str, list[Word]], key: str, count: int) -> list[float]:
    numbers = []
    for line, column, word in sections[key]:
        try:
            numbers.append(float(word))
        except ValueError:
            raise InputError(f"Line {line}, column {column}: expected a number, not {quote(word)}.") from None
    if len(numbers) != count:
        wanted = "one number" if count == 1 else f"{count:,} numbers, {HANDS:,} for each player"
        raise InputError(f"Line {sections[key][0][0]}: {key} needs {wanted}, but has {len(numbers):,}.")
    return numbers
