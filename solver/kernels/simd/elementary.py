"""`exp` and `log` on `Lanes`, since the C library's versions take one number at a time.

They are accurate to about 1e-9. That is enough for a softmax at any target gap, because the error that it
causes shrinks with the temperature.
"""

import math
from typing import Any

from llvmlite import ir

from solver.kernels.jit import inline
from solver.kernels.simd.lanes import VECTOR, WIDTH, Lanes, fused, maximum, operation

SMALLEST_EXPONENT = -60.0  # `exp` clamps its argument here, so products along a history do not underflow

_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_MANTISSA, _BIAS = 52, 1023
_INTEGERS = 1.5 * 2.0**_MANTISSA  # adding it rounds to a whole number, and leaves that in the lowest bits


def _bits(number: int) -> ir.Constant:
    return ir.Constant(_BITS, [number] * WIDTH)


@operation
def _power_of_two(builder: ir.IRBuilder, shifted: ir.Value) -> ir.Value:
    """2ⁿ, from n + _INTEGERS."""
    exponent = builder.add(builder.bitcast(shifted, _BITS), _bits(_BIAS))
    return builder.bitcast(builder.shl(exponent, _bits(_MANTISSA)), VECTOR)


@operation
def _exponent(builder: ir.IRBuilder, number: ir.Value, integers: ir.Value) -> ir.Value:
    """⌊log₂ number⌋ + `integers`."""
    exponent = builder.sub(builder.lshr(builder.bitcast(number, _BITS), _bits(_MANTISSA)), _bits(_BIAS))
    return builder.bitcast(builder.add(builder.bitcast(integers, _BITS), exponent), VECTOR)


def _polynomial(coefficients: list[float]) -> Any:
    """A function on `Lanes` that evaluates the polynomial with these coefficients, lowest power first.

    Estrin's scheme adds the terms in pairs, so that few operations wait for each other.
    """

    def emit(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
        terms = [ir.Constant(VECTOR, [coefficient] * WIDTH) for coefficient in coefficients]
        while len(terms) > 1:
            pairs = [fused(builder, terms[n + 1], x, terms[n]) for n in range(0, len(terms) - 1, 2)]
            terms, x = pairs + terms[2 * len(pairs) :], builder.fmul(x, x)
        return terms[0]

    return operation(emit)


_exp_series = _polynomial([1 / math.factorial(n) for n in range(9)])
_atanh_series = _polynomial([2 / n for n in range(1, 11, 2)])


@inline
def exp(x: Lanes) -> Lanes:
    """eˣ = 2ⁿ eʳ with |r| ≤ ½ ln 2, for x up to 700."""
    x = maximum(SMALLEST_EXPONENT, x)
    shifted = x * (1 / math.log(2)) + _INTEGERS
    n = shifted - _INTEGERS
    return _exp_series(x - n * math.log(2)) * _power_of_two(shifted)


@inline
def log(x: Lanes) -> Lanes:
    """ln x = n ln 2 + 2 atanh((x - 2ⁿ)/(x + 2ⁿ)) with 2ⁿ within √2 of x, for positive normal x."""
    shifted = _exponent(x * math.sqrt(2), _INTEGERS)
    power = _power_of_two(shifted)
    ratio = (x - power) / (x + power)
    return (shifted - _INTEGERS) * math.log(2) + ratio * _atanh_series(ratio * ratio)
