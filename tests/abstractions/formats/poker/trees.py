from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Decision


def actions(spot, history=""):
    return ", ".join(Place.find(spot, history).decision.actions)


def longest_lines(spot):
    """The lines that end in a bet that nobody can follow with another, in PioSOLVER's `add_line` notation."""

    def below(place, paid):
        for number, action in enumerate(place.node.actions if isinstance(place.node, Decision) else ()):
            after = place.after(number)
            line = (*paid, round(after.paid[place.node.player] - spot.pot / 2))
            further = list(below(after, line))
            yield from further or [line] * (action not in ("fold", "check", "call"))

    return {" ".join(map(str, line)) for line in below(Place.find(spot), ())}
