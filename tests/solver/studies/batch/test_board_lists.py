import pytest

from abstractions import InputError
from solver.studies.batch.board_lists import MAX_LENGTH, read_boards


@pytest.fixture
def read(tmp_path):
    def read(text, length=3):
        (tmp_path / "boards.txt").write_bytes(text.encode())
        return read_boards(str(tmp_path / "boards.txt"), length)

    return read


@pytest.mark.parametrize("length", [3, None])
@pytest.mark.parametrize(
    "text",
    [
        "Ks7h2d\nTh8h3h",
        "\ufeffKS7H2D\r\n\r\n10h8h3h\r\n",
        "Ks7h2d, Th8h3h",
        "Ks7h2d Th8h3h",
        "Ks 7h 2d\nTh,8h,3h\n",
        "# My flops\nK♠7♥2♦ # dry\n[Th 8h 3h]",
        'My flops\n\nBoard\n"Ks7h2d"\n"Th8h3h"',
        "note;flop\ndry;Ks 7h 2d\n;\nwet;Th8h3h",
    ],
)
def test_forms_of_a_plain_list(read, text, length):
    assert list(read(text, length).items()) == [("Ks7h2d", 1), ("Th8h3h", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "Ks7h2d:0.5\nTh8h3h:24",
        "Ks7h2d,50%\nTh8h3h\t2.4e1",
        "Ks 7h 2d .5, Th 8h 3h 24",
        "Flops\n\nWeight;Board;Note\n0,5;Ks7h2d;dry\n24;Th8h3h;\n",
        "#,board,weight\n1,Ks7h2d,0.500\n2,Th8h3h,24.0",
        "board\nKs7h2d:0.5\nTh8h3h:24",
    ],
)
def test_forms_of_weights(read, text):
    assert read(text) == {"Ks7h2d": 0.5, "Th8h3h": 24}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ks7h2d\nTh8h3h\n2dKs7h", "line 3: The board 2dKs7h is listed twice, first as Ks7h2d in line 1"),
        ("Ks7h2d\nKs7h", "line 2: 'Ks7h' has 2 cards, but the boards of this spot have 3"),
        ("Ks7h2d 5c", "'5c' has 1 card,"),
        ("Ks7hKs", "repeats a card"),
        ("My flops\nKs7h2d", "line 1: .*begin a title with #"),
        ("Ks7h2d:0,5", "weight"),
        ("Ks7h2d:1,5", "decimal point"),
        ("Ks7h2d:-1", "A weight is a number"),
        ("Ks7h2d:2\nTh8h3h", "Only one of Ks7h2d and Th8h3h has a weight"),
        ("board;weight\nKs7h2d;1,500", "ambiguous"),
        ("board;weight\nKs7h2d;1.500", "ambiguous"),
        ("board,weight\nKs7h2d,#DIV/0!", "not '#DIV/0!'"),
        ("board,weight\nKs7h2d,nan", "row 2: A weight is a number"),
        ("board,weights\nKs7h2d,2", "name it weight"),
        ("# nothing\n", "no boards"),
        pytest.param(" " * (MAX_LENGTH + 1), "shorter file", id="too long"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_list_on_the_command_line():
    assert read_boards("ks7h2d3c:0.5,Ks7h2d4c:2", 4) == {"Ks7h2d3c": 0.5, "Ks7h2d4c": 2}
    with pytest.raises(InputError, match=r"--boards: The board Ks7h2d is listed twice\."):
        read_boards("Ks7h2d,Ks7h2d", 3)
    with pytest.raises(InputError, match=r"Cannot read missing\.txt"):
        read_boards("missing.txt", 3)
