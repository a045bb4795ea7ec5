"""The vectors' conversions and transpositions, against NumPy's."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba import njit

from solver.kernels.simd.transposes import add_transposed, evenly, listed
from solver.kernels.simd.vectors import LENGTH, bounded, dithered, view


@njit
def convert(target, source, like):
    into, out_of = view(target, 0, LENGTH, like), view(source, 0, LENGTH, like)
    for row in range(len(source) // LENGTH):
        into[row] = bounded(into, out_of[row])


@njit
def dither(target, source):
    into = view(target, 0, LENGTH, source)
    for row in range(len(target) // LENGTH):
        into[row] = dithered(into, view(source, 0, 0, source)[0], row)


def test_halves_convert_as_in_numpy():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)]
    singles, back = np.empty(len(halves), np.float32), np.empty_like(halves)
    convert(singles, halves.view(np.uint16), singles)
    np.testing.assert_array_equal(singles, halves)
    convert(back.view(np.uint16), singles * np.float32(1.0002), singles)
    np.testing.assert_array_equal(back, halves)
    convert(back.view(np.uint16), singles * np.float32(1e20), singles)
    assert np.isfinite(back).all()


def test_halves_convert_without_the_instruction():
    code = "from tests.solver.kernels.simd.test_vectors import test_halves_convert_as_in_numpy as run; run()"
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[4], env=generic, check=True)


def test_dithered_rounding_has_no_bias():
    exact, halves = np.linspace(1000.01, 1000.49, LENGTH, dtype=np.float32), np.empty(2**16, np.float16)
    dither(halves.view(np.uint16), exact)
    assert set(halves.tolist()) == {1000.0, 1000.5}
    np.testing.assert_array_equal(halves.reshape(-1, LENGTH).mean(axis=0, dtype=np.float64), exact)


@pytest.mark.parametrize("number_type", [np.float32, np.float64])
def test_a_transposed_square_adds_into_rows_that_repeat(number_type):
    source, rows = np.arange(80, dtype=number_type), np.array([3, 0, 3, 1, 2, 2, 2, 4])
    found, expected = np.ones((2, 5, LENGTH), number_type)
    njit(lambda out, square, at: add_transposed(out, 0, listed(at, 0, 8), square, 1, evenly(10)))(
        found.ravel(), source, rows
    )
    np.add.at(expected, rows, source.reshape(8, 10)[:, 1:9].T)
    np.testing.assert_array_equal(found, expected)
