"""Game definitions of the Annual Computer Poker Competition, with the defaults of its dealer."""

import re
from typing import NamedTuple

from abstractions.poker.cards.ranking import STANDARD
from abstractions.poker.rules.limit import MAX_BOARD, MAX_CAP, MAX_ROUNDS, TWO_PLAYERS, Rules
from abstractions.support.checks import CHIPS, quote, whole
from abstractions.support.errors import InputError, place, unknown

MAX_CHIPS = int(CHIPS[1])
NO_STACK = 2**31 - 1  # the dealer's number for a stack without limit
RANGES = {
    "numPlayers": (2, 2),
    "numRounds": (1, MAX_ROUNDS),
    "numSuits": (1, 4),
    "numRanks": (1, 13),
    "numHoleCards": (1, 2),
    "numBoardCards": (0, MAX_BOARD),
    "blind": (0, MAX_CHIPS),
    "stack": (1, NO_STACK),
    "raiseSize": (0, MAX_CHIPS),
    "firstPlayer": (1, 2),
    "maxRaises": (0, MAX_CAP),
}
KEYS = {key.lower(): key for key in RANGES}


class Entry(NamedTuple):
    """The numbers after a key, and the line of the file that they are on."""

    line: int
    numbers: list[int]


def parse_acpc(text: str) -> Rules:
    """The limit game of a `.game` file."""
    if re.search(r"(?im)^[ \t]*node[ \t]+\S+[ \t]+(player|chance|leaf)\b", text):
        raise InputError(
            "This is a game tree in LiteEFG's format, but Saddle reads a .game file as an ACPC definition. "
            "If it was made from an OpenSpiel game, give that as openspiel:NAME. Otherwise save it as a "
            "Gambit .efg file."
        )
    entries = _entries(text)
    _, rounds, suits, ranks, hole_cards = (
        _numbers(entries, key, 1)[0]
        for key in ("numPlayers", "numRounds", "numSuits", "numRanks", "numHoleCards")
    )
    caps, bets = _numbers(entries, "maxRaises", rounds, MAX_CAP), _numbers(entries, "raiseSize", rounds)
    blinds = _numbers(entries, "blind", 2)
    stacks = _numbers(entries, "stack", 2) if "stack" in entries else (NO_STACK, NO_STACK)
    if not any(blinds):
        raise InputError(
            f"Line {entries['blind'].line}: with no blind there is nothing to win. Try blind = 1 1."
        )
    if any(cap and not bet for cap, bet in zip(caps, bets, strict=True)):
        raise InputError(f"Line {entries['raiseSize'].line}: raiseSize may be 0 only where maxRaises is 0.")
    return Rules(
        ranks,
        suits,
        ante=0,
        bets=tuple(bet or 1 for bet in bets),
        cap=caps,
        hole_cards=hole_cards,
        board_cards=_numbers(entries, "numBoardCards", rounds),
        blinds=(blinds[0], blinds[1]),
        first=_numbers(entries, "firstPlayer", rounds, 1),
        stacks=None if min(stacks) == NO_STACK else (min(stacks[0], MAX_CHIPS), min(stacks[1], MAX_CHIPS)),
        ranking=STANDARD,
    )


def _entries(text: str) -> dict[str, Entry]:
    """The numbers after each key. The dealer skips a key that it does not know, which would hide a typo."""
    entries: dict[str, Entry] = {}
    heading = re.search(r"(?im)^[ \t]*gamedef\b", text) is not None  # a title may stand above GAMEDEF
    for number, line in enumerate(text.split("\n"), 1):
        words = list(re.finditer(r"^\s*[A-Za-z]+(?=\d)|[^\s=,;:]+", line.partition("#")[0]))
        key, phrase = words[0][0].strip().lower() if words else "", re.sub(r"[\s_-]|#.*", "", line).lower()
        if phrase == "endgamedef":
            break
        heading &= phrase != "gamedef"
        if phrase == "nolimit":
            raise InputError(
                f"Line {number} says nolimit, but ACPC games are solved with limit betting only; describe a "
                'no-limit flop, turn or river as a TOML spot, with game = "holdem".'
            )
        if not words or phrase in ("gamedef", "limit") or (heading and key not in KEYS):
            continue
        with place(f"Line {number}, column {words[0].start() + 1}"):
            if key not in KEYS:
                raise unknown("key", words[0][0].strip(), RANGES)
            if KEYS[key] in entries:
                raise InputError(f"{KEYS[key]} is already given in line {entries[KEYS[key]].line}. Keep one.")
        if grouped := re.search(r"\b\d{1,3},\d{3}\b", line.partition("#")[0]):
            raise InputError(
                f"Line {number}, column {grouped.start() + 1}: {grouped[0]} may be one number or two. Write "
                f"{grouped[0].replace(',', '')} or {grouped[0].replace(',', ' ')}."
            )
        entries[KEYS[key]] = Entry(number, [_number(word, number) for word in words[1:]])
    return entries


def _number(word: re.Match[str], line: int) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", word[0]):
        raise InputError(
            f"Line {line}, column {word.start() + 1}: expected a whole number, not {quote(word[0])}."
        )
    return int(word[0])


def _numbers(entries: dict[str, Entry], key: str, count: int, default: int | None = None) -> tuple[int, ...]:
    """The first `count` numbers of `key`. As for the dealer, `default` fills a short list."""
    if key not in entries and default is None:
        example = (
            [int(key != "numBoardCards"), *[1] * (count - 1)] if RANGES[key][0] < 2 else [RANGES[key][0]]
        )
        raise InputError(f"{key} is missing. Add a line such as {key} = {' '.join(map(str, example))}.")
    line, numbers = entries.get(key, Entry(0, []))
    if key == "numPlayers" and numbers and numbers[0] > 2:
        raise InputError(f"Line {line} says numPlayers = {numbers[0]}, but {TWO_PLAYERS}.")
    with place(f"Line {line}"):
        if len(numbers) < count and default is None:
            wanted = f"{count} numbers, one for each {'seat' if key in ('blind', 'stack') else 'round'}"
            raise InputError(f"{key} needs {wanted if count > 1 else 'a number'}, but has {len(numbers)}.")
        return tuple(whole(key, number, *RANGES[key]) for number in [*numbers, *[default] * count][:count])
