"""Makes a game from whatever names one: a built-in name, a file, an OpenSpiel name or a matrix."""

from abstractions.catalogue import named_rules
from abstractions.errors import require_type
from abstractions.game import Game
from abstractions.groupings.spec import Spec


def load(name: str, abstraction: Spec = "lossless", *, size_limit: int | None = None) -> Game:
    """The game that the command line knows by `name`.

    `abstraction` is a name such as `lossless` or `potential:13,50,200`, the path of a CSV file of buckets, or
    a function that gives the bucket of a board and a hand.
    """
    require_type("name", name, str, 'Give one such as "leduc". For rules of your own, use Game(rules).')
    return Game(named_rules(name), abstraction, name=name.strip().lower())
