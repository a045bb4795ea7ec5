"""What the page needs once: the game, the certificate and the record of the solve."""

import math
from typing import Any

from solver.analysis.general import GeneralAnalysis
from solver.analysis.poker import Analysis
from solver.bench.runs import points
from solver.cli.display.output import certificate_facts, duration
from solver.formats.units import units_of


def summary(analysis: Analysis | GeneralAnalysis) -> dict[str, Any]:
    strategy, certificate = analysis.strategy, analysis.certificate
    about = {
        "name": strategy.name,
        "certificate": certificate.figures(),
        "facts": certificate_facts(certificate, units_of(strategy)),
        "solve": _solve(strategy.record),
    }
    if isinstance(analysis, GeneralAnalysis):
        return about | {"unit": strategy.game().unit, "deck": None}
    rules = analysis.strategy.rules
    deck = {"cards": rules.deck.names, "suits": rules.deck.suits, "hole": rules.deck.hole_cards}
    return about | {"unit": rules.unit, "deck": deck}


def _solve(record: dict[str, Any]) -> dict[str, Any] | None:
    """None if the file records no solve, or one that makes no sense."""
    try:
        result, history = record["result"], points(record["history"])
        facts = [
            ("method", str(result["method"])),
            ("status", str(result["status"]).replace("_", " ")),
            ("iterations", f"{int(result['iterations']):,}"),
            ("time", duration(float(result["seconds"]))),
        ]
        within = None if result.get("abstract_gap") is None else str(result["abstraction"])
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return None
    gaps = [(point.iteration, point.gap) for point in history if math.isfinite(point.gap)]
    return {"facts": facts, "within": within, "gaps": gaps}
