"""`Lanes`: one SIMD register of doubles, as a Numba type.

Kernels use it like a float, and each lane holds a different subgame or information set. Explicit vectors keep
matrix tiles in registers and loops free of alias checks, which the compiler's own vectoriser does not. Only
`total` combines different lanes.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
AVX512 = "+avx512f" in FEATURES
WIDTH = 8 if AVX512 else 4

VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
MASK = ir.VectorType(ir.IntType(1), WIDTH)

Lanes = Any  # for annotations


class _Register(types.Type):
    """The Numba type of a value that is held in one LLVM vector."""

    def __init__(self, name: str, layout: ir.Type) -> None:
        super().__init__(f"{name}{WIDTH}")
        self.layout = layout


@register_model(_Register)
class _RegisterModel(models.PrimitiveModel):
    def __init__(self, manager: Any, register: _Register) -> None:
        super().__init__(manager, register, register.layout)


lanes_type, mask_type = _Register("lanes", VECTOR), _Register("mask", MASK)


def broadcast(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    """Emits a vector with `value` in every lane."""
    empty = ir.Constant(ir.VectorType(value.type, WIDTH), ir.Undefined)
    first = builder.insert_element(empty, value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(cgutils.int32_t, WIDTH), None))


def call(builder: ir.IRBuilder, name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
    """Emits a call to the LLVM intrinsic `name`."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def fused(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
    """Emits a × b + c."""
    return call(builder, f"llvm.fmuladd.v{WIDTH}f64", VECTOR, a, b, c)


def as_lanes(context: Any, builder: ir.IRBuilder, value: ir.Value, kind: types.Type) -> ir.Value:
    """Emits `value` as a register. A scalar is copied into every lane."""
    if isinstance(kind, _Register):
        return value
    return broadcast(builder, context.cast(builder, value, kind, types.float64))


def operation(emit: Callable[..., ir.Value], result: types.Type = lanes_type) -> Any:
    """Makes a function that kernels can call from `emit(builder, *registers)`, which writes its LLVM code.

    Scalar arguments are copied into every lane.
    """

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        pairs = zip(cgutils.unpack_tuple(builder, values[0]), signature.args[0], strict=True)
        return emit(builder, *(as_lanes(context, builder, value, kind) for value, kind in pairs))

    def typed(_: Any, *arguments: Any) -> Any:
        return result(types.StarArgTuple.from_types(arguments)), generate

    return intrinsic(typed)


def _operator(symbols: list[Any], emit: Callable[..., ir.Value], result: types.Type = lanes_type) -> None:
    """Defines the Python operators `symbols` on `Lanes`."""
    apply = operation(emit, result)

    def choose(a, b):  # type: ignore[no-untyped-def]  # Numba wants the signatures alike
        return (lambda a, b: apply(a, b)) if lanes_type in (a, b) else None

    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(choose)


# `contract` allows fused multiply-adds. No other fast-math flag is set, so NaN and infinity propagate.
_FUSE = ("contract",)
_operator([operator.add, operator.iadd], lambda builder, a, b: builder.fadd(a, b, flags=_FUSE))
_operator([operator.sub, operator.isub], lambda builder, a, b: builder.fsub(a, b, flags=_FUSE))
_operator([operator.mul, operator.imul], lambda builder, a, b: builder.fmul(a, b, flags=_FUSE))
_operator([operator.truediv, operator.itruediv], lambda builder, a, b: builder.fdiv(a, b))
_operator([operator.gt], lambda builder, a, b: builder.fcmp_ordered(">", a, b), mask_type)


def _larger(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _smaller(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _sum(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
    return functools.reduce(
        builder.fadd, [builder.extract_element(vector, cgutils.int32_t(n)) for n in range(WIDTH)]
    )


repeat = operation(lambda builder, a: a)
where = operation(lambda builder, mask, a, b: builder.select(mask, a, b))
maximum = operation(_larger)  # of a NaN and a number, both give their second argument
minimum = operation(_smaller)
sqrt = operation(lambda builder, a: call(builder, f"llvm.sqrt.v{WIDTH}f64", VECTOR, a))
total = operation(_sum, types.float64)
