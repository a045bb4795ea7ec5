"""An OpenSpiel policy as JSON: for each information state string, pairs of an action and its probability."""

import json
import re
from collections.abc import Callable, Mapping
from typing import IO, Any

from abstractions import Game, InputError
from abstractions.support.arrays import starts
from abstractions.support.errors import place
from solver.formats.general.builder import BehaviourBuilder
from solver.formats.kinds import translate
from solver.formats.load_options import LoadOptions
from solver.formats.translation import Translation
from solver.strategy.documents import field, parse, require_version, unique
from solver.strategy.strategy import Strategy

FORMAT, VERSION = "saddle-policy", 1
PolicyTable = dict[str, list[tuple[int, float]]]  # what `pyspiel.TabularPolicy` takes
# Recognises a policy among JSON files, by its format field or by the start of a table with no header.
SIGN = re.compile(rf'"format"\s*:\s*"{FORMAT}"|\A\s*{{\s*"(?:[^"\\]|\\.)*+"\s*:\s*(?:\[\s*\[|{{\s*"\d)')


def table(strategy: Strategy, translation: Translation) -> PolicyTable:
    """The (action, probability) pairs of each information state string."""
    states: PolicyTable = {}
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
    """Returns a function that writes the policy. A game that OpenSpiel lacks is refused at once."""
    translation = translate_to_openspiel(strategy)
    name, states = translation.game.name, table(strategy, translation)

    def write(file: IO[str]) -> None:
        file.write(f'{{"format": "{FORMAT}", "version": {VERSION}, "game": {json.dumps(name)}, "policy": {{')
        for number, (state, pairs) in enumerate(states.items()):
            file.write(f"{',' * bool(number)}\n{json.dumps(state)}: {json.dumps(pairs)}")
        file.write("\n}}\n")

    return write


def read(file: IO[str], options: LoadOptions) -> Strategy:
    """Reads what `writer` wrote, or just its table of information states, as a user's program may write."""
    name, states = "", parse(file, object_pairs_hook=unique)
    if not isinstance(states, dict) or "format" in states:
        require_version(states, FORMAT, VERSION)
        name, states = field(states, "game", str) if "game" in states else "", field(states, "policy", dict)
    translation = translate_to_openspiel(options.game_or(name))
    builder = BehaviourBuilder(
        translation.players, options.base_behaviour(translation.game, translation.order)
    )
    known = {state for sets in translation.players for state in sets.labels}
    if (stray := next((state for state in states if state not in known), None)) is not None:
        raise InputError(
            f"{translation.game.name} has no information state {stray[:200]!r}. Check the game. A game with "
            "simultaneous moves goes by the strings of pyspiel.convert_to_turn_based(game)."
        )
    for player, sets in enumerate(translation.players):
        for infoset, state in enumerate(sets.labels):
            if state in states:
                fill(builder, translation, player, infoset, states[state])
    return translation.strategy(builder.finish())


def fill(builder: BehaviourBuilder, translation: Translation, player: int, infoset: int, mix: Any) -> None:
    """Adds one set's probabilities, given as pairs or a mapping. As in OpenSpiel, missing ones are zero."""
    sets, (start, stop) = translation.players[player], builder.firsts[player][infoset : infoset + 2]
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
        builder.add(player, infoset, action, probability)


def translate_to_openspiel(subject: Game | Strategy) -> Translation:
    """`translate`, for a game that OpenSpiel has. Any other is refused."""
    translation = translate(subject)
    if translation.spec is None or any(sets.ids is None for sets in translation.players):
        raise InputError(
            f"An OpenSpiel policy needs kuhn, leduc or an openspiel: game, and {subject.name} is none of "
            "them. Use CSV, JSON or a Gambit profile."
        )
    return translation
