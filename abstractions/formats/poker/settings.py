"""The named settings of another solver's file, each with the line that it is on."""

import re
import warnings
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from abstractions.support.checks import quote
from abstractions.support.errors import InputError, InputWarning


class Setting(NamedTuple):
    name: str  # as the file spells it
    text: str
    line: int

    def __str__(self) -> str:
        return f"Line {self.line}, {self.name[:80]}"

    def number(self) -> Fraction:
        if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{0,20})?|\.[0-9]{1,20}", self.text):
            raise InputError(
                f"{self}: expected a number such as 20 or 0.5, with no comma or unit, not {quote(self.text)}."
            )
        return Fraction(self.text)

    def whole_number(self) -> int:
        if (number := self.number()).denominator != 1:
            raise InputError(f"{self}: expected a whole number, not {quote(self.text)}.")
        return int(number)

    def refusal(self, cure: str) -> InputError:
        return InputError(f"{self}: Saddle cannot honour this setting. {cure}")


class Settings(dict[str, Setting]):
    """Settings by their name in lower case."""

    def add(self, setting: Setting) -> None:
        """Refuses a setting that is given twice, as in a file with several spots."""
        first = self.setdefault(setting.name.lower(), setting)
        if first.text != setting.text:
            raise InputError(f"{setting}: it is already given in line {first.line}. Keep one spot in a file.")

    def needed(self, name: str) -> Setting:
        if not self.text(name):
            raise InputError(f"It gives no {name}. Add that line, with its value.")
        return self[name.lower()]

    def text(self, name: str) -> str:
        return self[name.lower()].text if name.lower() in self else ""

    def number(self, name: str, default: Fraction | int) -> Fraction:
        return self[name.lower()].number() if self.text(name) else Fraction(default)


def warn_of_solving_commands(program: str, names: Iterable[str]) -> None:
    """Names the commands that are not used, since they do not change the game."""
    if listed := ", ".join(dict.fromkeys(names)):
        warnings.warn(
            f"These commands say how {program} solves and saves, not what the game is, and are not used: "
            f"{listed}. Saddle has --exploitability, --max-iterations, --threads and --out for that.",
            InputWarning,
            stacklevel=2,
        )
