import itertools
import re
from dataclasses import replace
from pathlib import Path

import pytest

from abstractions import InputError, Lock, Rules, Spot
from abstractions.formats.poker.reading import SUFFIXES, read_rules
from abstractions.poker.betting.histories import Place

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]
HANDS = [one + two for one, two in itertools.combinations(CARDS, 2)]
RANGES = [{"2s3h": 0.5, "KdAc": 3.5e-14}, {"2sAs": 2.0, "QhQc": 1.0}]
REACH = " ".join(str(weights.get(hand, 0.0)) for weights in RANGES for hand in HANDS)

LIMIT = 'game = "limit"\nranks = 5\nsuits = 2\nblinds = [2, 1]\nbets = [2, 4]\ncap = [1, 3]\nfirst = [2, 1]\n'
HOLDEM = """game = "holdem"
board = "2c4d7h9s"  # a turn
pot = 60
stack = 30
ranges = ["AA,33", "KK"]
bets.turn = ["50%"]
bets.player2.river = []

[[lock]]
history = ["bet 30"]
hands = "KK"
strategy = { call = 1.0 }
"""
ACPC = """GAMEDEF
limit
numPlayers = 2
numRounds = 2
blind = 2 1
raiseSize = 2 4
firstPlayer = 2 1
maxRaises = 1 3
numSuits = 2
numRanks = 5
numHoleCards = 1
numBoardCards = 0 1
END GAMEDEF
"""
LIBRATUS = f"-round 3\n-board 2c4d7h9s\n-pot 500\n-reach {REACH}\n"

RULES = Rules(5, 2, 0, (2, 4), (1, 3), blinds=(2, 1), first=(2, 1))
SIZES = {"turn": ["50%"], "player2": {"river": []}}
SPOT = Spot("2c4d7h9s", 60, 30, ["AA,33", "KK"], SIZES, locks=[Lock(["bet 30"], "KK", {"call": 1})])
ENDGAME = Spot("2c4d7h9s", 500, 19_750, RANGES, ["50%", "100%", "all-in"], ["100%", "all-in"])
FILES = {
    "limit.toml": (LIMIT, RULES),
    "holdem.toml": (HOLDEM, SPOT),
    "limit.game": (ACPC, RULES),
    "endgame.txt": (LIBRATUS, ENDGAME),
}


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return read_rules(tmp_path / name)

    return read


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_editors_save_it(read, name):
    text, rules = FILES[name]
    windows, shouted = "\ufeff" + text.replace("\n", "\r\n"), text.upper().replace("CALL", "call")
    for variant in (text, windows, text.rstrip(), "# mine\n\n" + text.replace("\n", " \n\n\t")):
        assert read(name, variant) == rules
    assert read(name.upper(), shouted.replace("BET 30", "bet 30")) == rules


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        (" = ", " ", {}),
        ("GAMEDEF\nlimit", "My game\ngamedef", {}),
        ("END GAMEDEF", "end gamedef\nnumRanks = 9", {}),
        ("raiseSize = 2 4", "raiseSize=2, 4, 8, 8 # the dealer reads a size for each round", {}),
        ("blind = 2 1", "blind = 3 3", {"ante": 3, "blinds": (0, 0)}),
        ("firstPlayer = 2 1", "", {"first": 1}),
        ("maxRaises = 1 3", "", {"cap": 255}),
        ("maxRaises = 1 3", "maxRaises = 1", {"cap": (1, 255)}),
        ("limit", "stack = 9 2147483647", {"stacks": (9, 1e9)}),
        ("limit", "stack = 2147483647 2147483647", {}),
        ("numHoleCards = 1", "numHoleCards = 2", {"hole_cards": 2, "ranking": "standard"}),
    ],
)
def test_acpc_keys_and_defaults(read, old, new, change):
    assert read("a.game", ACPC.replace(old, new)) == replace(RULES, **change)


def test_a_spot_takes_what_it_does_not_give_from_an_endgame(read):
    read("endgame.txt", LIBRATUS)
    spot = read("a.toml", 'game = "holdem"\nendgame = "endgame.txt"\nstack = 900\nraises = []')
    assert spot == replace(ENDGAME, stack=900, raises=[])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("keys", "first"),
    [
        ('bets = ["10%", "50%"]', "bet 100"),
        ("pot = 100", "bet 100"),
        ('bets = ["10%"]\nmin_bet = 1', "bet 50"),
    ],
)
def test_no_bet_of_an_endgame_is_below_the_big_blind(read, keys, first):
    read("endgame.txt", LIBRATUS)
    spot = read("a.toml", f'game = "holdem"\nendgame = "endgame.txt"\n{keys}')
    assert Place.find(spot).decision.actions[1] == first


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("limit.toml", "ranks", "rank", "Did you mean 'ranks'"),
        ("limit.toml", "suits = 2", "", "must also give suits"),
        (
            "limit.toml",
            "suits = 2",
            "suits: 2",
            "Expected '=' after a key in a key/value pair (at line 3, col",
        ),
        ("limit.toml", "suits = 2", "suits = 2\nSuits = 3", "given twice"),
        ("limit.toml", 'game = "limit"', "", 'Begin it with game = "limit" or "holdem"'),
        ("limit.toml", '"limit"', '"hodlem"', "Did you mean 'holdem'"),
        ("limit.toml", "first = [2, 1]", "first = [2, 1", "line 7, where the file ends"),
        ("holdem.toml", "pot = 60", "pot = 60\nrake_cap = 3", "written as rake = {"),
        ("limit.toml", "suits = 2", "suits = 2\nrake = 0.05", "Only a hold'em spot takes rake"),
        ("holdem.toml", "pot = 60", "pot = 60\nplayers = 3", "more are out of scope"),
        ("holdem.toml", "pot = 60", 'deck = "short"', "dealt from 52 cards"),
        ("limit.toml", "ranks = 5", "deck = 36", "For a short deck, set ranks"),
        ("limit.game", "GAMEDEF", "# Opt {\n# }\nnode / chance actions 0=0.5 1=0.5", "LiteEFG's format"),
        ("holdem.toml", "hands", "hand", "Lock 1: Unknown key 'hand'"),
        ("holdem.toml", "pot = 60", 'endgame = "none.txt"', "Cannot read"),
        ("limit.game", "limit", "noLimit", "Line 2 says nolimit"),
        ("limit.game", "numPlayers = 2", "numPlayers = 3", "Line 3 says numPlayers = 3"),
        ("limit.game", "maxRaises", "maxRaise", "Line 8, column 1: Unknown key 'maxRaise'. Did you mean"),
        ("limit.game", "2 4", "2 4.5", "Line 6, column 15: expected a whole number, not '4.5'"),
        ("limit.game", "2 4", "2", "Line 6: raiseSize needs 2 numbers, one for each round"),
        ("limit.game", "2 4", "2,500 4,500", "Line 6, column 13: 2,500 may be one number or two"),
        ("limit.game", "2 4", "2 0", "Line 6: raiseSize may be 0 only"),
        ("limit.game", "firstPlayer = 2", "firstPlayer = 0", "Line 7: firstPlayer must be"),
        ("limit.game", "numHoleCards = 1", "numHoleCards = 3", "Line 11: numHoleCards must be"),
        ("limit.game", "blind = 2 1", "blind = 0 0", "Line 5: with no blind"),
        ("limit.game", "blind = 2 1", "", "blind is missing"),
        ("limit.game", "limit", "numRanks 3", "already given in line 2"),
        ("endgame.txt", "-round 3", "-round 4", "is of round 3, not 4"),
        ("endgame.txt", "-pot 500", "", "gives no -pot"),
        ("endgame.txt", "-pot 500", "-pot 501", "Line 3: the pot must be an even number"),
        ("endgame.txt", "-pot 500", "-pot much", "Line 3, column 6: expected a number"),
        ("endgame.txt", " 0.5", "", "2,652 numbers, 1,326 for each player, but has 2,651"),
        ("endgame.txt", " 0.5", " nan", "Player 1's range: The weight of '3h2s'"),
    ],
)
def test_a_bad_file_gets_its_cause(read, name, old, new, message):
    with pytest.raises(InputError, match=f"{name}: .*{re.escape(message)}"):
        read(name, FILES[name][0].replace(old, new))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a = " + "[" * 100_000,
        "a" + ".a" * 400_000 + " = 1",
        "a = " + "9" * 9000,
        "\0" * 99,
        "#" * 2_000_000,
    ],
    ids=["empty", "lists", "keys", "digits", "zeros", "long"],
)
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_that_is_no_game_is_refused(read, text, suffix):
    with pytest.raises(InputError):
        read("a" + suffix, text)


def test_the_examples():
    folder = Path(__file__).parents[4] / "examples"
    assert read_rules(folder / "blinds.toml") == read_rules(folder / "blinds.game")
    assert read_rules(folder / "river.toml") == replace(read_rules(folder / "river-locked.toml"), locks=())
    assert read_rules(folder / "turn.toml").rounds == 2
