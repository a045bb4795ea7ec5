from dataclasses import replace

from solver.bench.running.repeats import median, repeats


def test_shared_times_are_medians_and_later_ones_move_with_them(row):
    whole = row("dcfr", (9, 1), (30, 0.1), (130, 0.01))
    openings = row("dcfr", (1, 1), (10, 0.1)), row("dcfr", (2, 1), (3, 0.1))
    assert median([whole, *openings]) == replace(row("dcfr", (2, 1), (10, 0.1), (110, 0.01)), repeats=3)


def test_a_solve_that_took_another_path_changes_nothing(row):
    first = row("highs", (9, 1))
    other = replace(first, history=(first.history[0]._replace(iteration=7, seconds=1),))
    assert median([first, other]) == first


def test_only_short_times_are_repeated(row):
    short, long, slow = row("ipm", (0.25, 0)), row("dcfr", (0.001, 1), (5, 0)), row("highs", (5, 0))
    assert repeats(short) == [short.run] * 4
    assert repeats(long) == [replace(long.run, time_limit=0.1)] * 4
    assert repeats(slow) == []
