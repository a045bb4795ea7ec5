"""How a game is solved: the driver, the methods, and strategies with their certificates."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solver.analysis.poker import Analysis as Analysis
    from solver.analysis.poker import Node as Node
    from solver.analysis.poker import analyse as analyse
    from solver.certificate import Certificate as Certificate
    from solver.driver import solve as solve
    from solver.evaluation import evaluate as evaluate
    from solver.exploitation import Response as Response
    from solver.exploitation import exploit as exploit
    from solver.methods import named_method as named_method
    from solver.methods.base import Method as Method
    from solver.methods.base import Stalled as Stalled
    from solver.problem import Problem as Problem
    from solver.problem import payoff_operator as payoff_operator
    from solver.result import Result as Result
    from solver.strategy.export import export as export
    from solver.strategy.policies import from_openspiel as from_openspiel
    from solver.strategy.policies import to_openspiel as to_openspiel
    from solver.strategy.reading import load_strategy as load_strategy
    from solver.strategy.strategy import Strategy as Strategy
    from solver.winnings import Winnings as Winnings
    from solver.winnings import match as match

# Names are imported on first use, so that `saddle --help` does not wait for Numba.
_HOMES = {
    "Analysis": "analysis.poker",
    "Certificate": "certificate",
    "Method": "methods.base",
    "Node": "analysis.poker",
    "Problem": "problem",
    "Response": "exploitation",
    "Result": "result",
    "Stalled": "methods.base",
    "Strategy": "strategy.strategy",
    "Winnings": "winnings",
    "analyse": "analysis.poker",
    "evaluate": "evaluation",
    "exploit": "exploitation",
    "export": "strategy.export",
    "from_openspiel": "strategy.policies",
    "load_strategy": "strategy.reading",
    "match": "winnings",
    "named_method": "methods",
    "payoff_operator": "problem",
    "solve": "driver",
    "to_openspiel": "strategy.policies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
