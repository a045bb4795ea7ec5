"""An OpenSpiel policy as JSON: for each information state string, pairs of an action and its probability."""

import json
import re
from collections.abc import Callable, Mapping
from typing import IO, Any

from abstractions import Game, InputError
from abstractions.support.arrays import starts
from abstractions.support.errors import place
from solver.formats.general.filling import Filling
from solver.formats.given import Given
from solver.formats.kinds import translate
from solver.formats.translation import Translation
from solver.strategy.documents import field, parse, require_version, unique
from solver.strategy.strategy import Strategy

FORMAT, VERSION = "saddle-policy", 1
Table = dict[str, list[tuple[int, float]]]  # what `pyspiel.TabularPolicy` takes
# What tells the file from other JSON: its format, or else the start of a bare table.
SIGN = re.compile(rf'"format"\s*:\s*"{FORMAT}"|\A\s*{{\s*"(?:[^"\\]|\\.)*+"\s*:\s*(?:\[\s*\[|{{\s*"\d)')


def table(strategy: Strategy, translation: Translation) -> Table:
    states: Table = {}
    for sets, mix in zip(translation.players, translation.behaviour(strategy), strict=True):
        assert sets.ids is not None
        pairs = list(zip(sets.ids.tolist(), mix[1:].tolist(), strict=True))
        firsts = starts(sets.counts).tolist()
        for state, start, stop in zip(sets.labels, firsts, firsts[1:], strict=False):
            if state in states:
                raise InputError(
                    f"Two information sets have the string {state[:80]!r}, so no table of OpenSpiel's can "
                    "tell them apart. Use CSV or JSON."
                )
            states[state] = pairs[start:stop]
    return states


def writer(strategy: Strategy) -> Callable[[IO[str]], object]:
    translation = translate_to_openspiel(strategy)
    name, states = translation.game.name, table(strategy, translation)

    def write(file: IO[str]) -> None:
        file.write(f'{{"format": "{FORMAT}", "version": {VERSION}, "game": {json.dumps(name)}, "policy": {{')
        for number, (state, pairs) in enumerate(states.items()):
            file.write(f"{',' * bool(number)}\n{json.dumps(state)}: {json.dumps(pairs)}")
        file.write("\n}}\n")

    return write


def read(file: IO[str], given: Given) -> Strategy:
    """Takes the bare table too, as a user's own program may write it."""
    name, states = "", parse(file, object_pairs_hook=unique)
    if not isinstance(states, dict) or "format" in states:
        require_version(states, FORMAT, VERSION)
        name, states = field(states, "game", str) if "game" in states else "", field(states, "policy", dict)
    translation = translate_to_openspiel(given.game_or(name))
    filling = Filling(translation.players, given.behaviour(translation.game, translation.order))
    known = {state for sets in translation.players for state in sets.labels}
    if (stray := next((state for state in states if state not in known), None)) is not None:
        raise InputError(
            f"{translation.game.name} has no information state {stray[:200]!r}. Check the game. A game with "
            "simultaneous moves goes by the strings of pyspiel.convert_to_turn_based(game)."
        )
    for player, sets in enumerate(translation.players):
        for infoset, state in enumerate(sets.labels):
            if state in states:
                fill(filling, translation, player, infoset, states[state])
    return translation.strategy(filling.finish())


def fill(filling: Filling, translation: Translation, player: int, infoset: int, mix: Any) -> None:
    """`mix` is pairs or a mapping. As in OpenSpiel, an action that it leaves out is never taken."""
    sets, (start, stop) = translation.players[player], filling.firsts[player][infoset : infoset + 2]
    assert sets.ids is not None
    with place(repr(sets.labels[infoset][:200])):
        try:
            pairs = mix.items() if isinstance(mix, Mapping) else mix
            probabilities = unique(
                [(str(action).removesuffix(".0"), float(probability)) for action, probability in pairs]
            )
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                "Expected each action once with its probability, as in [[0, 0.75], [1, 0.25]]."
            ) from None
        legal = sets.ids[start - 1 : stop - 1].tolist()
        mix = [probabilities.pop(str(action), 0.0) for action in legal]
        if illegal := [action for action, probability in probabilities.items() if probability]:
            raise InputError(f"The action {illegal[0][:40]} is not legal here. The choices are {legal}.")
    for action, probability in enumerate(mix):
        filling.add(player, infoset, action, probability)


def translate_to_openspiel(subject: Game | Strategy) -> Translation:
    translation = translate(subject)
    if translation.spec is None or any(sets.ids is None for sets in translation.players):
        raise InputError(
            f"An OpenSpiel policy needs kuhn, leduc or an openspiel: game, and {subject.name} is none of "
            "them. Use CSV, JSON or a Gambit profile."
        )
    return translation
