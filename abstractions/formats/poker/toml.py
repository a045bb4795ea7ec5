"""Limit poker and hold'em spots in TOML. The keys are the fields of `Rules` and `Spot`."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

from abstractions.formats.poker.as_json import CUSTOM, HOLDEM, KINDS
from abstractions.formats.poker.libratus import with_big_blind
from abstractions.poker.rules.limit import SHORT_DECK, TWO_PLAYERS, Rules
from abstractions.poker.rules.spot import Spot
from abstractions.support.checks import quote, require_keys
from abstractions.support.errors import InputError, unknown

FROM_ENDGAME = ("board", "pot", "stack", "ranges")
MAX_DEPTH = 32
_DEEP_KEY = rf"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){{{MAX_DEPTH}}}"""


def parse_toml(text: str, read_endgame: Callable[[str], Spot], board: str | None = None) -> Rules | Spot:
    """The game of a TOML file.

    `read_endgame` opens the Libratus file that the key `endgame` names. `board` is for a spot that has none.
    """
    values = _lowered(_document(text))
    _require_scope(values)
    if "game" not in values:
        raise InputError(f'It does not say which game it is. Begin it with game = "{CUSTOM}" or "{HOLDEM}".')
    if (kind := re.sub("['’ ]", "", str(values.pop("game")).lower())) not in KINDS:
        raise unknown("game", kind, KINDS)
    if any(key.startswith("rake") and (key, kind) != ("rake", HOLDEM) for key in values):
        raise InputError('Only a hold\'em spot takes rake, written as rake = { rate = "5%", cap = 3 }.')
    if "deck" in values:
        spot = 'A hold\'em spot is dealt from 52 cards; only game = "limit" takes others. ' * (kind == HOLDEM)
        raise InputError(f"There is no key deck. {spot}{SHORT_DECK}")
    keywords = [field for field in fields(KINDS[kind]) if field.name != "locks"]
    known = [*(field.name for field in keywords), "lock", *["endgame"] * (kind == HOLDEM)]
    require_keys(values, known, (), "The game")
    takes_blind = "endgame" in values and "min_bet" not in values
    if "endgame" in values:
        endgame = read_endgame(_file_name(values.pop("endgame")))
        values = {key: getattr(endgame, key) for key in FROM_ENDGAME} | values
    if board is not None and kind == HOLDEM:
        values.setdefault("board", board)
    if "blinds" in values:
        values.setdefault("ante", 0)
    require_keys(values, known, [field.name for field in keywords if field.default is MISSING], "The game")
    locks = values.pop("lock", [])
    locks = [_lowered(lock) for lock in (locks if isinstance(locks, list) else [locks])]
    rules = KINDS[kind](**values, locks=tuple(locks))
    return with_big_blind(rules) if takes_blind and isinstance(rules, Spot) else rules


def gives_board(text: str) -> bool:
    """Whether a TOML file has a board, of its own or from an endgame."""
    return not {"board", "endgame"}.isdisjoint(_lowered(_document(text)))


def _document(text: str) -> dict[str, Any]:
    try:
        if re.search(_DEEP_KEY, text):  # tomllib takes memory by the square of a key's length
            raise RecursionError
        return tomllib.loads(text + "\n")
    except ValueError as error:
        cause = str(error).replace("end of document", f"line {text.count(chr(10)) + 1}, where the file ends")
        raise InputError(
            f"This is not TOML: {cause[:200]}. Write key = value, with texts in straight quotes and lists in "
            'brackets, as in game = "limit" and bets = [2, 4].'
        ) from None
    except RecursionError:
        raise InputError(
            "Its keys or lists are nested too deeply. No game needs more than 3 levels."
        ) from None


def _lowered(table: Any) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"A lock must be a table that begins with the line [[lock]], not {quote(table)}.")
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError("A key is given twice, in different letter case. Give it once.")
    return lowered


def _require_scope(values: dict[str, Any]) -> None:
    for key in [key for key in values if key.startswith("rake")]:
        if values[key] == 0:
            del values[key]
    if (players := values.pop("players", 2)) != 2:
        raise InputError(f"It has players = {quote(players)}, but {TWO_PLAYERS}.")


def _file_name(name: Any) -> str:
    if not isinstance(name, str) or not name.isprintable():
        raise InputError(f'endgame must name a Libratus file, such as "subgame1.txt", not {quote(name)}.')
    return name
