import pytest

from abstractions.catalogue import named_rules
from abstractions.poker.betting.tree import betting_rounds


def test_the_lines_that_continue_at_a_cap_of_three():
    second = betting_rounds(named_rules("rhode-island"))[1]
    assert sorted(second.histories) == ["cc/", "crc/", "crrc/", "crrrc/", "rc/", "rrc/", "rrrc/"]


@pytest.mark.parametrize(("cap", "lines"), [(1, [1, 3, 9]), (3, [1, 7, 49]), (4, [1, 9, 81])])
def test_lines_by_round(cap, lines):
    assert [betting.lines for betting in betting_rounds(named_rules(f"rhode-island:cap={cap}"))] == lines


@pytest.mark.parametrize(
    ("history", "chips"),
    [("cc/cc/cc", 5), ("rc/cc/rf", 15), ("rrc/crc/crf", -45), ("cc/rc/rrf", -45), ("rrrc/rrrc/crrrc", 155)],
)
def test_chips_at_the_end_of_a_hand(history, chips):
    last = betting_rounds(named_rules("rhode-island"))[2]
    amounts = {
        line + leaf.history: amount
        for leaf, row in zip(last.leaves, last.chips, strict=True)
        for line, amount in zip(last.histories, row, strict=True)
    }
    assert amounts[history] == chips
