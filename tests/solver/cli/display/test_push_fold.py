from tests.push_fold import temporary_cache  # noqa: F401


def test_a_solve_ends_with_both_charts_in_80_columns(saddle):
    outcome = saddle("solve push-fold:stack=20,blinds=1/2 --out a.saddle")
    assert (outcome.code, outcome.out.count("Small blind pushes 58.3% of hands")) == (0, 1)
    lines = outcome.out[outcome.out.index("Small blind") :].splitlines()
    assert max(map(len, lines)) <= 80
    rows = [
        line.split() for line in lines if len(line.split()) == 14 and line[1] == " " and "name" not in line
    ]
    assert [row[0] for row in rows] == 2 * list("AKQJT98765432")
    assert rows[0][1:] == ["AA", *(f"A{rank}s" for rank in "KQJT98765432")]
    assert (rows[12][8], rows[12][13]) == (".", "22")  # 72o folds
    assert saddle("evaluate a.saddle --json").json["gap"] < 1e-5
