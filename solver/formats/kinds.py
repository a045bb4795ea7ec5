"""The one place where this layer chooses between its code for poker and for general games."""

from collections.abc import Callable
from typing import IO, Any, NamedTuple

from abstractions import Game
from solver.formats.general import reading as general_reading
from solver.formats.general import writing as general_writing
from solver.formats.load_options import LoadOptions
from solver.formats.poker import reading as poker_reading
from solver.formats.poker import writing as poker_writing
from solver.formats.selection import Selection, Writer
from solver.formats.translation import Translation, general_translation, poker_translation
from solver.formats.units import Units, general_units, poker_units
from solver.strategy.strategy import GeneralStrategy, Kind, Strategy, kind_of

Reader = Callable[[IO[str], LoadOptions], Strategy]


class Formats(NamedTuple):
    """What a kind of game supplies. `translate` and `units` take a game or a strategy of that kind."""

    read_csv: Reader
    read_json: Reader
    writer: Callable[[Any, bool, Selection], Writer]
    translate: Callable[[Any], Translation]
    units: Callable[[Any], Units]


FORMATS: dict[Kind, Formats] = {
    "poker": Formats(
        poker_reading.read_csv,
        poker_reading.read_json,
        poker_writing.writer,
        poker_translation,
        lambda subject: poker_units(subject.rules),
    ),
    "general": Formats(
        general_reading.read_csv,
        general_reading.read_json,
        lambda *arguments: Writer(general_writing.writer(*arguments)),
        lambda subject: general_translation(GeneralStrategy.game_of(subject)),
        lambda subject: general_units(GeneralStrategy.game_of(subject)),
    ),
}


def formats_of(subject: Game | Strategy) -> Formats:
    return FORMATS[kind_of(subject)]


def translate(subject: Game | Strategy) -> Translation:
    """Matches the game's sequences with Gambit's or OpenSpiel's information sets."""
    return formats_of(subject).translate(subject)


def units_of(subject: Game | Strategy) -> Units:
    """The units in which the game's payoffs are shown."""
    return formats_of(subject).units(subject)
