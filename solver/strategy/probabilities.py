"""Probabilities as files and spreadsheets hold them."""

import re

from abstractions import InputError
from abstractions.support.arrays import Floats

TOLERANCE = 1e-9  # on the sum of a situation's probabilities in a `.saddle` file
NOISE = 1e-12  # what arithmetic may leave in a probability or a sum
DECIMALS = range(2, 7)  # to which a spreadsheet may have rounded the probabilities


def formatted(cell: str) -> float:
    """Parses a percentage, a fraction or a decimal. A comma is a decimal mark, since none reaches 1,000."""
    text = cell.strip().replace(",", ".")
    if fraction := re.fullmatch(r"(\d{1,300})/([1-9]\d{0,300})", text):
        return int(fraction[1]) / int(fraction[2])
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        found = f"{cell[:40]!r} is not a number" if text else "is empty"
        raise InputError(f"The probability {found}. Write it as in 0.25 or 25%.") from None


def rounding(probabilities: Floats) -> float:
    """How far rounding may have moved each probability: half a unit of the file's last decimal.

    The number of decimals is judged from probabilities of 0.1 or more, since a spreadsheet may give small
    numbers more decimals.
    """
    large = probabilities[probabilities >= 0.1]
    fits = (decimals for decimals in DECIMALS if (abs(large - large.round(decimals)) < NOISE).all())
    return 0.5 * 10.0 ** -next(fits, DECIMALS[-1])
