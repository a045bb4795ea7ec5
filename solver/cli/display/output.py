"""Results go to standard output, and everything else to standard error. No text is read as markup."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from solver import Certificate, Winnings
    from solver.formats.units import Units

LABEL_LENGTH = 60
LOCKED = "the certificate is for the locked game"
Fact = tuple[str, str]  # a name, and what to say about it


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """The reader has left, as `head` does. The job goes on unheard, since it may have a file to save."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def console(stderr: bool = False) -> Console:
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(result: RenderableType) -> None:
    console().print(result, soft_wrap=isinstance(result, str | Text))


def show_json(result: Mapping[str, Any]) -> None:
    show(json.dumps(result))


def show_facts(facts: Iterable[Fact]) -> None:
    for name, text in facts:
        show(Text.assemble((f"{name:<17} ", "bold"), printable(text)))


def say(message: str) -> None:
    console(stderr=True).print(printable(message, "\n"), soft_wrap=True)


def complain(message: str) -> None:
    text = Text.assemble(("Error: ", "bold red"), printable(message, "\n"))
    console(stderr=True).print(text, soft_wrap=True)


def printable(text: str, keep: str = "") -> str:
    """With control characters spelled out, since names and labels come from users' files."""
    return "".join(each if each.isprintable() or each in keep else repr(each)[1:-1] for each in text)


def brief(label: str) -> str:
    """A label that fits in a table."""
    half = LABEL_LENGTH // 2  # similar labels tend to differ at an end
    return printable(label if len(label) <= LABEL_LENGTH else f"{label[:half]}...{label[-half:]}")


def table(title: str) -> Table:
    return Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False)


def certificate_facts(certificate: "Certificate", units: "Units") -> list[Fact]:
    value, lower, upper = (
        units.figure(payoff, fine=certificate.gap <= 1e-9 * units.scale)
        for payoff in (certificate.value, certificate.lower, certificate.upper)
    )
    return [
        ("value", f"{value}{units.name}{units.rate} for player 1"),
        ("lower", f"{lower} is what player 1's strategy guarantees"),
        ("upper", f"{upper} is the most that player 2's concedes"),
        ("gap", units.amount(certificate.gap)),
        ("exploitability", units.amount(certificate.exploitability) + units.also(certificate.exploitability)),
        *(
            (f"ev, player {player}", units.ev(sign * certificate.value))
            for player, sign in ((1, 1), (2, -1))
            if units.pot
        ),
        *[("locks", f"{LOCKED}: best responses keep to the locks")] * certificate.locked,
    ]


def winnings_facts(winnings: "Winnings", units: "Units") -> list[Fact]:
    value = winnings.value
    facts = [
        (
            f"as player {seat}",
            f"{units.figure(payoff)}{units.name}{units.rate}"
            + (f": an ev of {units.ev(payoff)}" if units.pot else ""),
        )
        for seat, payoff in enumerate(winnings.seats, 1)
    ]
    facts.append(("value", f"{units.figure(value)}{units.name}{units.also(value, '+')}, over both seats"))
    if units.pot:
        facts.append(("seats", "hold different ranges, so only the mean of both compares the strategies"))
    return facts + [("locks", "both sides keep to the locks")] * units.locked


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.2g} s" if seconds >= 0.01 else f"{seconds:.3f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest} s" if minutes else f"{rest} s"
    return f"{minutes // 60} h {minutes % 60} min" if minutes < 48 * 60 else f"{minutes / 1440:.3g} days"
