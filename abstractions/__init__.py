"""What a game is: cards, rules, betting, deals, hand classes and the sequence form."""

from abstractions.errors import InputError
from abstractions.game import Game
from abstractions.holdem.spot import Spot
from abstractions.loading import load
from abstractions.locks import Lock
from abstractions.rules import Rules

__all__ = ["Game", "InputError", "Lock", "Rules", "Spot", "load"]
