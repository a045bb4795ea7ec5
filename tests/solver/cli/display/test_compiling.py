from numba import njit

from solver.cli.display.compiling import NOTICE, compile_notice


def test_the_notice_comes_once_and_only_with_a_compilation():
    said, double = [], njit(lambda x: 2 * x)
    with compile_notice(said.append):
        assert not said
        double(1)
        double(1.0)
    with compile_notice(said.append):
        double(2)
    assert said == [NOTICE]
