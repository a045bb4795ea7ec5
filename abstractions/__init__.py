"""Games: poker from its rules, general games from files, and the sequence form of both."""

from abstractions.game import Game
from abstractions.loading import load
from abstractions.poker.rules.limit import Rules
from abstractions.poker.rules.locks import Lock
from abstractions.poker.rules.spot import Spot
from abstractions.support.errors import InputError, InputWarning

__all__ = ["Game", "InputError", "InputWarning", "Lock", "Rules", "Spot", "load"]
