import numpy as np
from numba import njit

from solver.kernels.simd.elementary import SMALLEST_EXPONENT, exp, log
from solver.kernels.simd.grids import registers, window


@njit
def apply(exponents, numbers):
    first, second = window(exponents, 0, 0, len(exponents)), window(numbers, 0, 0, len(numbers))
    for i in range(registers(len(numbers))):
        first[0, i], second[0, i] = exp(first[0, i]), log(second[0, i])
    return exponents, numbers


def test_exp_and_log_are_right_to_nine_digits():
    exponents = np.append(np.linspace(-100, 700, 10_001), [0.0, -1e300])
    numbers = np.concatenate([np.geomspace(1e-300, 1e300, 5_000), np.linspace(0.5, 3, 5_002), [1.0]])
    powers, logs = apply(exponents.copy(), numbers.copy())
    np.testing.assert_allclose(powers, np.exp(np.maximum(exponents, SMALLEST_EXPONENT)), rtol=1e-9)
    np.testing.assert_allclose(logs, np.log(numbers), rtol=0, atol=1e-9)
