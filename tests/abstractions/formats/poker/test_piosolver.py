import re
from dataclasses import replace

import pytest

from abstractions import InputError, Spot, load
from abstractions.formats.poker.piosolver import parse_piosolver
from abstractions.poker.betting.tree import betting_rounds
from abstractions.support.errors import InputWarning
from tests.abstractions.formats.poker.trees import actions, longest_lines

pytestmark = pytest.mark.filterwarnings("error")

RIVER = """#TreeBuilding#V2
#Range0#AA,33
#Range1#KK
#Board#2c 4d 7h 9s Jd
#Pot#60
#EffectiveStacks#30
#AllinThreshold#67
#AddAllinOnlyIfLessThanThisTimesThePot#500
#UseUnifiedBetAfterRaise#False
#UnifiedBetAfterRaise#
#Cap#0
#CapEnabled#False
#RemovedLines#
#FlopConfig.BetSize#
#RiverConfig.BetSize#50
#RiverConfigIP.BetSize#50
#Rake.Enabled#False
#ICM.Payouts#0\\n0\\n0
"""


def flop(pot=185, stack=910, **keys):
    """Keys such as `Flop_BetSize` are set for both players."""
    lines = ["#Range0#AA", "#Range1#KK", "#Board#Qs Jh 2h", f"#Pot#{pot}", f"#EffectiveStacks#{stack}"]
    for key, value in keys.items():
        street, _, field = key.partition("_")
        seats = {"DonkBetSize": [""], "Dont3bet": ["IP"]}.get(field, ["", "IP"])
        lines += (
            [f"#{street}Config{seat}.{field}#{value}" for seat in seats] if field else [f"#{key}#{value}"]
        )
    return "\n".join(lines) + "\n"


def sized(bets, raises, donks=False):
    streets = zip(("Flop", "Turn", "River"), bets, raises, strict=True)
    fields = ("BetSize", "RaiseSize", "DonkBetSize")[: 2 + donks]
    return {
        f"{name}_{field}": (size if field != "RaiseSize" else up)
        for name, size, up in streets
        for field in fields
    }


BASIC = sized([52] * 3, ["2.5x", "3x", "3x"])


def test_a_river_as_editors_save_it(tmp_path):
    for text in (RIVER, "\ufeffMy spot\r\n\r\n" + RIVER.replace("\n", " \r\n"), RIVER.upper(), RIVER.lower()):
        (tmp_path / "spot.txt").write_bytes(text.encode())
        spot = load(tmp_path / "spot.txt").rules
        assert (spot.board, spot.pot, spot.stack) == ("2c4d7h9sJd", 60, 30)
        assert spot.ranges == Spot(spot.board, 60, 30, ["AA,33", "KK"]).ranges
        assert longest_lines(spot) == {"30", "0 30"}


# The lines below are among those that PioViewer has written for these settings.
def test_multiples_raise_by_that_many_times_the_last_raise():
    lines = longest_lines(parse_piosolver(flop(**BASIC)))
    assert {"96 240 456 780 910", "0 0 0 0 96 288 672 910", "0 96 96 96 96 292 684 910"} <= lines
    assert {"0 96 240 240 240 240 586 910", "96 96 292 292 292 692 910"} <= lines
    assert not any(line.startswith("0 96 96 292") for line in lines)  # no donk without a size


def test_a_half_rounds_to_even_and_the_threshold_is_a_share_of_the_first_stack():
    spot = parse_piosolver(flop(55, 975, AllinThreshold=67, **sized([65, 70, 75], [52] * 3, donks=True)))
    lines = longest_lines(spot)
    assert len(lines) == 102
    assert {
        "0 0 0 38 106 106 306 653 975",
        "36 36 125 125 354 975",
        "0 36 102 237 237 237 237 634 975",
    } <= lines


def test_all_in_is_added_below_a_share_of_the_pot_and_only_beside_a_size():
    adds = {f"{street}_AddAllin": True for street in ("Flop", "Turn", "River")}
    spot = parse_piosolver(
        flop(AllinThreshold=67, AddAllinOnlyIfLessThanThisTimesThePot=250, **BASIC, **adds)
    )
    assert actions(spot) == "check, bet 96"
    assert actions(spot, "bet 96") == "fold, call, raise 240, all-in"
    assert actions(spot, "check, bet 96, call") == "check"


@pytest.mark.parametrize(
    ("keys", "history", "offered"),
    [
        ({"Flop_Dont3bet": True}, "check, bet 96, raise 240", "fold, call"),
        ({"Flop_Dont3bet": True}, "bet 96, raise 240", "fold, call, raise 456"),
        ({"Turn_DonkBetSize": "20"}, "check, bet 96, call", "check, bet 75"),
        ({"Flop_BetSize": "20c 40,e 2e75; a"}, "", "check, bet 20, bet 74, bet 112, bet 139, all-in"),
        ({"Flop_BetSize": "1", "MinimumBetsize": 10}, "", "check, bet 10"),
        (
            {"Flop_BetSize": "50 60 80", "MergeSimilarBets": True, "MergeSimilarBetsThreshold": 12},
            "",
            "check, bet 111, bet 148",
        ),
        ({"CapEnabled": True, "CapPerStreet": r"3\n0\n0"}, "bet 96, raise 240", "fold, call, all-in"),
        ({"CapEnabled": False, "CapPerStreet": r"3\n0\n0"}, "bet 96, raise 240", "fold, call, raise 456"),
        (
            {"UseUnifiedRaiseAfterRaise": True, "UnifiedRaiseAfterRaise": "a"},
            "bet 96, raise 240",
            "fold, call, all-in",
        ),
        ({"ForceOOPBet": True}, "", "bet 96"),
    ],
)
def test_a_setting_shapes_the_tree(keys, history, offered):
    assert actions(parse_piosolver(flop(**BASIC | keys)), history) == offered


def test_rake():
    spot = parse_piosolver(
        RIVER.replace("Enabled#False\n#ICM", "Enabled#True\n#Rake.Fraction#0.05\n#Rake.Cap#3\n#ICM")
    )
    assert spot == replace(parse_piosolver(RIVER), rake={"rate": "5%", "cap": 3})


def script(lines, pot=185, stack=910):
    aces, kings = ([0] * 1326 for _ in range(2))
    for weights, first in ((aces, 48), (kings, 44)):
        for high in range(first, first + 4):
            for low in range(first, high):
                weights[high * (high - 1) // 2 + low] = 1
    commands = [
        f"set_range {seat} {' '.join(map(str, each))}" for seat, each in (("OOP", aces), ("IP", kings))
    ]
    commands += ["set_board QsJh2h", f"set_eff_stack {stack}", "set_isomorphism 1 0", f"set_pot 0 0 {pot}"]
    return "\n".join([*commands, "clear_lines ", *(f"add_line {line}" for line in lines), "build_tree \n"])


def test_a_script_has_the_tree_of_its_lines():
    lines = {"0 40 40 40 100 910", "0 40 120 120 200", "55 55 55 55 55 300"}
    spot = parse_piosolver(script([*lines, "0 40 40", "0 40 40 40 100 910 910"]))
    assert longest_lines(spot) == lines
    assert spot.ranges == parse_piosolver(flop()).ranges


def test_a_script_is_followed_where_its_keys_would_be_refused_or_differ():
    configured = parse_piosolver(flop(**BASIC))
    lines = sorted(longest_lines(configured))
    assert parse_piosolver(flop(**BASIC) + script(lines)) == configured
    assert longest_lines(parse_piosolver(flop(**BASIC, ForceIPBet=True) + script(lines[1:]))) >= set(
        lines[1:]
    )
    with pytest.warns(InputWarning, match="differ in bets. The commands hold"):
        assert longest_lines(parse_piosolver(flop(**BASIC) + script(["0 50"]))) == {"0 50"}
    with pytest.warns(InputWarning, match="are not used: set_accuracy, go"):
        parse_piosolver(script([]) + "set_accuracy 0.5\ngo")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (flop(ForceIPBet=True), "Line 6, #ForceIPBet#: Saddle cannot honour"),
        (flop(UseUnifiedBetAfterRaise=True), "#UseUnifiedBetAfterRaise#: Saddle cannot"),
        (flop(RemovedLines="Check, Bet"), "#RemovedLines#: Saddle cannot"),
        (flop(CapEnabled=True, Cap=2), "#Cap#: Saddle cannot"),
        (flop(CapEnabled=True, CapMode="Limit"), "#CapMode#: Saddle cannot"),
        (flop(Type="Limit"), "#Type#: Saddle cannot"),
        (flop(Straddle=3), "Unknown setting '#Straddle#'"),
        (flop(Flop_BetSise=3), "Did you mean '#FlopConfig.BetSize#'"),
        (flop(Flop_BetSize="3x"), "#FlopConfig.BetSize#: '3x' is not a size"),
        (flop(Flop_AddAllin="yes"), "expected True or False"),
        (flop(pot="1,000"), "#Pot#: expected a number"),
        (flop(pot=5.5), "#Pot#: expected a whole number"),
        (flop(ForceOOPBet=True), "removes every action at the start"),
        (flop(stack=10**9, Flop_BetSize="1c", Flop_RaiseSize="2x"), "which is the limit"),
        (flop() + "#Pot#90", "already given in line 4"),
        (flop() + "#ICM.Enabled#True", "#ICM.Enabled#: Saddle cannot"),
        (flop() + "#Rake.Enabled#True\n#Rake.Fraction#0.05", "no rake or no cap"),
        (flop().replace("#Board#Qs Jh 2h", ""), "gives no #Board#"),
        ("#PreflopConfiguration\n", "a preflop tree"),
        (script([]) + "remove_line 0 30", "remove_line: Saddle cannot"),
        (script([]).replace("0 0 185", "5 10 0"), "set_pot: Saddle cannot"),
        (script(["0 50 20"]), "add_line: this is no line of betting"),
        (script(["999"]), "add_line: this is no line of betting"),
        (script(["50 60"]), "'raise 60' is not legal"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_cannot_be_honoured_is_named(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        betting_rounds(parse_piosolver(text))
