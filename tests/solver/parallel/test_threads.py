import signal
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.parallel.threads import ThreadPool, aligned


@given(st.lists(st.lists(st.sampled_from([0, 10, 1e5, 1e7]), min_size=1), min_size=1), st.integers(1, 9))
def test_a_schedule_covers_every_item_once_and_keeps_levels_apart(levels, threads):
    edges = np.cumsum([0, *map(len, levels)])
    phases = ThreadPool(threads).schedule(np.concatenate(levels), edges)
    assert [item for phase in phases for piece in phase for item in range(*piece[:2])] == list(
        range(edges[-1])
    )
    for phase in phases:
        assert len(phase) == 1 or not any(phase[0][0] < edge < phase[-1][1] for edge in edges)


@pytest.mark.parametrize("failing", [0, 7])
def test_an_error_in_any_thread_reaches_the_caller(failing):
    def kernel(first, stop, scratch):
        if first <= failing < stop:
            raise ZeroDivisionError

    with ThreadPool(3) as pool, pytest.raises(ZeroDivisionError):
        pool.down(kernel, (pool.schedule(np.full(8, 1e7)), ()))


def test_aligned_arrays_begin_on_a_cache_line():
    assert {aligned(size).ctypes.data % 64 for size in range(1, 50)} == {0}


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("presses", [1, 3])
def test_no_helper_still_writes_after_ctrl_c(presses):
    begun, written, main = threading.Event(), [], threading.current_thread()

    def kernel(first, stop, scratch):
        if threading.current_thread() is main:
            assert begun.wait(60)
            return
        begun.set()
        for _ in range(presses):
            time.sleep(0.05)
            signal.pthread_kill(main.ident, signal.SIGINT)
        time.sleep(0.05)
        written.append(first)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPool(2) as pool:
        with pytest.raises(KeyboardInterrupt):
            pool.down(kernel, (pool.schedule(np.full(2, 1e7)), ()))
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # or a helper that was left running would stop pytest
        finished = len(written)
    signal.signal(signal.SIGINT, usual)
    assert finished == 1
