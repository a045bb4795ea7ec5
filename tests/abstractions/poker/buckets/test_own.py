import numpy as np
import pytest

from abstractions import InputError, load

CARDS = ["Js", "Jh", "Qs", "Qh", "Ks", "Kh"]


def paired(board, hand):
    return hand[0] + ("" if not board else " pair" if board[0] == hand[0] else " high")


def lines():
    hands = [(board, hand) for board in ["", *CARDS] for hand in CARDS if hand != board]
    return ["board,hand,bucket", *(f"{board},{hand},{paired(board, hand)}" for board, hand in hands)]


@pytest.fixture
def from_lines(tmp_path):
    def read(rows):
        (tmp_path / "Mine.CSV").write_bytes("\n".join(rows).encode())
        return load("leduc", str(tmp_path / "Mine.CSV"))

    return read


def test_a_function_gives_its_buckets():
    game = load("leduc", paired)
    assert (game.classes, game.abstraction) == ((3, 6), "function paired")
    buckets = game.deals.class_map(1, 1)
    assert buckets[0, 4] == buckets[2, 5] != buckets[4, 5]  # Ks on Js, Kh on Qs, Kh on Ks


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: rows,
        lambda rows: ["\ufeff" + rows[0] + "\r", *(row + "\r" for row in rows[1:])],
        lambda rows: ["My buckets", "", *(row.upper().replace(",", "; ") for row in rows), ";;"],
        lambda rows: ["\t".join([*row.split(",")[::-1], "note"]) for row in [rows[0], *rows[:0:-1]]],
    ],
)
def test_a_file_gives_the_same_however_it_was_saved(from_lines, saved):
    found, expected = from_lines(saved(lines())), load("leduc", paired)
    np.testing.assert_array_equal(found.deals.class_map(0, 1), expected.deals.class_map(0, 1))


@pytest.mark.parametrize(
    ("edited", "message"),
    [
        (lambda rows: rows[:-1], "misses 1 of the 30 hands of round 2, such as Ks on Kh"),
        (lambda rows: [rows[0], *rows[7:]], "misses 6 of the 6 hands of round 1, such as Js"),
        (lambda rows: [*rows, "js,QS,other"], "row 38: Qs on Js is also in row 9"),
        (
            lambda rows: [*rows[:-1], "Kh,Ks,J pair"],
            "forgets: Jh on Js and Ks on Kh .* 'j' and 'k' in round 1",
        ),
        (lambda rows: [*rows[:-1], "Kh,Ks,"], "row 37: Ks on Kh has no bucket"),
        (lambda rows: [*rows, "Kh,Kh,x"], "row 38: Kh on Kh holds a card of the board"),
        (lambda rows: [*rows, "KhQh,Js,x"], "row 38: .* too long: the boards of this game have 0 or 1 cards"),
        (lambda rows: [*rows, "Kh,As,x"], "row 38: 'As' .* is not a card"),
        (lambda rows: ["board,hand,group", *rows[1:]], "lacks bucket"),
        (lambda rows: [], "not a grouping"),
    ],
)
def test_a_bad_file_is_refused_with_an_example(from_lines, edited, message):
    with pytest.raises(InputError, match=f"Mine.CSV: .*{message}"):
        from_lines(edited(lines()))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda board, hand: board or hand, "forgets: Jh on Js and Qs on Js"),
        (lambda board, hand: None if board == "Qh" else hand, "Js on Qh has no bucket"),
        (lambda board, hand: [hand], "Js has a list for its bucket"),
    ],
)
def test_a_bad_function_is_refused_with_an_example(function, message):
    with pytest.raises(InputError, match=message):
        load("leduc", function)
