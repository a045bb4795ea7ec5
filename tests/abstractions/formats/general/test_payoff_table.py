import warnings

import pytest

from abstractions import InputError, InputWarning, load

MATRIX = [[1, -2.5, 3], [0, 5, -6]]
NUMBERED, NAMED = (["1", "2"], ["1", "2", "3"]), (["up", "down"], ["a", "b", "c"])


@pytest.fixture
def read(tmp_path):
    def loaded(text, **options):
        (tmp_path / "game.csv").write_bytes(text.encode())
        return load(tmp_path / "game.csv", **options)

    return loaded


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1,-2.5,3\n0,5,-6\n", NUMBERED),
        ('\ufeff"1", -5/2, +3e0,,\r\n\r\n,,,\r\n0,5,−6', NUMBERED),
        ("1;-2,5;3\r0;5;-6\r", NUMBERED),
        ("1\t-2,5\t3\n0\t5\t-6", NUMBERED),
        (" 1  -2.5  3 \n 0  5  -6\n", NUMBERED),
        ("My game,,\n\n1,-2.5,3\n0,5,-6\n", NUMBERED),
        (",a,b,c\nup,1,-2.5,3\ndown,0,5,-6\n", NAMED),
        ("sep=;\nTable 1: payoffs\nrow\\column;a;b;c\nup;1;-2.5;3\ndown;0;5;-6\n", NAMED),
        (",a,b,c\n,chips,chips,chips\nup,1,-2.5,3\ndown,0,5,-6\n", NAMED),
        ("a,b,c\nup,1,-2.5,3\ndown,0,5,-6\n", NAMED),
        (",Title\n,,a,b,c\n,up,1,-2.5,3\n,down,0,5,-6\n", NAMED),
        ("a|b|c\n1|-2.5|3\n0|5|-6\n", (NUMBERED[0], NAMED[1])),
        ("up,1,-2.5,3\ndown,0,5,-6\n", (NAMED[0], NUMBERED[1])),
        (",0,1,2\n0,1,-2.5,3\n1,0,5,-6\n", (["0", "1"], ["0", "1", "2"])),
        (',=x,"y,z",=x\n7,1,-2.5,3\na;b,0,5,-6\n', (["7", "a;b"], ["=x", "y,z", "=x"])),
    ],
)
def test_every_way_to_save_a_table_gives_its_matrix(read, text, labels):
    game = read(text)
    assert game.payoff.toarray()[1:, 1:].tolist() == MATRIX
    assert tuple(own.actions for own in game.players) == labels


@pytest.mark.parametrize(
    ("text", "matrix"),
    [("7", [[7]]), ("1\n2\n", [[1], [2]]), ("0,1,2", [[0, 1, 2]]), (",a\nx,1\ny,2", [[1], [2]])],
)
def test_one_row_or_column_is_a_matrix(read, text, matrix):
    assert read(text).payoff.toarray()[1:, 1:].tolist() == matrix


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no numbers"),
        ("a,b\nc,d\n", "no numbers"),
        ("1,2\n3\n", "line 2: Expected 2 payoffs, as on line 1, but found 1"),
        ("1,x,3\n4,5,6\n", "line 1, column 2: Expected player 1's payoff.*'x'"),
        ("1,2,x\n4,5,6\n", "line 1, column 3: Expected player 1's payoff.*'x'"),
        ("1,2,n/a\n4,5,n/a\n", "line 1, column 3: Expected"),
        ("1,2,3 pts\n4,5,6 pts\n", "line 1, column 3: Expected"),
        ("1,,3\n4,5,6\n", "line 1, column 2: .* an empty cell"),
        ("1,2\nx,4\n", "line 2, column 1: Expected"),
        ("a,b\n,2\n3,4\n", "line 2, column 1: .* an empty cell"),
        ("nan,inf\n1,2\n", "line 1, column 1: Expected"),
        ("$1,$2\n1,2\n", "line 1, column 1: Expected"),
        ("1,1/0\n1,2\n", "line 1, column 2: Expected"),
        ("1,1e999999999\n1,2\n", "line 1, column 2: Expected"),
        ('"1,-1","0,0"\n"0,0","2,-2"\n', "line 1, column 1: Expected player 1's payoff"),
        ("1,000;2\n3;4\n", "line 1, column 1: .* decimals or thousands"),
        ("bid,1,2\n1,0,-1\n2,1,0\n", "line 2, column 1: .* leave the top left cell"),
        (",a,b,c\nx,1,2\n", "row of labels has 4 cells"),
        ("1.000;2\n1,5;3\n", "line 2: .* both points and commas"),
        (
            ";L;R\nU;500;1.000\nD;2.000;250\n",
            "line 2, column 3: The point in '1.000' .* decimals or thousands",
        ),
        ("5\t-12.500\n3\t4\n", "line 1, column 2: .* Write -12500 .* or -12.5000"),
        ("1.000.000;2\n3;4\n", "line 1, column 1: .* none for thousands"),
        ("1,000,000;2\n3;4\n", "line 1, column 1: .* none for thousands"),
        ("0,1,2\n5,3,4\n", "top row counts from 0 to 2"),
        ("A\\B,1,2\nup,5,3\n", "top row counts from 1 to 2"),
        ("id,a,b\n1,5,3\n2,0,4\n", "first column counts from 1 to 2"),
        ("a,2,2\nb,3,4\nTotal,5,6\n", "last row, 'Total', is the sum"),
        ("a,b,sum\n1,2,3\n", "last column, 'sum', is the sum"),
        (",L,R,Row min\nT,3,-1,-1\nB,-2,1,-2\n", "last column, 'Row min', is the min"),
        (",L,R\nT,3,-1\nB,-2,1\nCol max,3,1\n", "last row, 'Col max', is the max"),
        ("L,R,Average\n3,-1,1\n-2,1,-0.5\n", "last column, 'Average', is the mean"),
        ("0,1\n3,-1\n-2,1\n", "top row counts from 0 to 1"),
        ("player,infoset,action,probability\n1,1,1,1\n", "an exported strategy"),
        ('1,"2\n3,4\n', "stray quote"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("text", ["0,1\n1,0\n", "# seed 3\n0 1\n1 0\n", "min,max\n0,1\n1,0\n"])
def test_what_only_looks_like_labels_or_margins(read, text):
    assert read(text).table().tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("text", "last"),
    [("1.000;2\n3;0.5", 0.5), ("1.000;2\n3;1.25", 1.25), ("1.000\t2\n3\t0.125", 0.125), ("1.000,2\n3,4", 4)],
)
def test_a_point_marks_decimals_where_the_file_shows_it(read, text, last):
    assert read(text).table().tolist() == [[1, 2], [3, last]]


@pytest.mark.parametrize(
    "text",
    [",a,b,c,note\nup,1,-2.5,3,checked\ndown,0,5,-6,\n", "a;b;c;\n1;-2,5;3;up\n0;5;-6;down\n"],
)
def test_a_last_column_of_words_is_left_out_with_a_warning(read, text):
    with pytest.warns(InputWarning, match="Column [45] holds only words"):
        game = read(text)
    assert (game.table().tolist(), game.players[1].actions) == (MATRIX, NAMED[1])


def test_a_forgotten_first_payoff_is_not_silent(read):
    with pytest.warns(InputWarning, match="top left cell is empty"):
        assert read(",4,-1,9\n2,1,-2.5,3\n7,0,5,-6\n").table().tolist() == MATRIX
    with warnings.catch_warnings(action="error"):
        read(",10,20,50\n2,1,-2.5,3\n1,0,5,-6\n")


def test_the_size_limit_counts_entries(read):
    text = ",a,b,c\nup,1,-2.5,3\ndown,0,5,-6\n"
    assert read(text, size_limit=6).sequences == (3, 4)
    with pytest.raises(InputError, match="6 entries"):
        read(text, size_limit=5)
