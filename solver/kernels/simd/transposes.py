"""Moves a square of 8 × 8 numbers between two arrays, with its rows and columns exchanged.

A square is given by an array, a start, and a tuple of the eight offsets at which its rows begin.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from solver.kernels.jit import inline
from solver.kernels.simd.vectors import LENGTH, shuffle

Offsets = tuple[int, ...]

HALF = LENGTH // 2


@inline
def evenly(pitch: int) -> Offsets:
    """The offsets of rows that follow one another."""
    return 0, pitch, 2 * pitch, 3 * pitch, 4 * pitch, 5 * pitch, 6 * pitch, 7 * pitch


@inline
def listed(rows: Any, at: int, pitch: int) -> Offsets:
    """The offsets of the rows whose numbers are `rows[at : at + 8]`."""
    r = rows[at:]
    p = pitch
    return r[0] * p, r[1] * p, r[2] * p, r[3] * p, r[4] * p, r[5] * p, r[6] * p, r[7] * p


def _rows(context: Any, builder: ir.IRBuilder, kind: Any, square: Any, length: int) -> list[ir.Value]:
    """Emits a pointer to each row, as one to vectors of `length` numbers."""
    array, start, offsets = square
    corner = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    pointer = ir.VectorType(context.get_data_type(kind.dtype), length).as_pointer()
    return [
        builder.bitcast(builder.gep(corner, [at]), pointer) for at in cgutils.unpack_tuple(builder, offsets)
    ]


def _columns(builder: ir.IRBuilder, rows: list[ir.Value]) -> list[ir.Value]:
    """Loading half rows leaves only shuffles within each half of a register, which are the quick ones."""

    def pairs(a: ir.Value, b: ir.Value, picks: list[int]) -> ir.Value:
        return shuffle(builder, a, b, picks + [pick + HALF for pick in picks])

    columns = []
    for part in map(cgutils.intp_t, (0, 1)):
        halves = [builder.load(builder.gep(row, [part]), align=4) for row in rows]
        a, b, c, d = (shuffle(builder, halves[k], halves[k + HALF], list(range(LENGTH))) for k in range(HALF))
        for picks in ([0, 8, 1, 9], [2, 10, 3, 11]):
            upper, lower = pairs(a, b, picks), pairs(c, d, picks)
            columns += [pairs(upper, lower, [0, 1, 8, 9]), pairs(upper, lower, [2, 3, 10, 11])]
    return columns


def _transposer(adds: bool) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        targets = _rows(context, builder, signature.args[0], values[:3], LENGTH)
        columns = _columns(builder, _rows(context, builder, signature.args[3], values[3:], HALF))
        for target, column in zip(targets, columns, strict=True):
            builder.store(builder.fadd(builder.load(target, align=4), column) if adds else column, target, 4)
        return context.get_dummy_value()

    def typed(_: Any, target: Any, at: Any, rows: Any, source: Any, start: Any, source_rows: Any) -> Any:
        square = types.intp, types.UniTuple(types.intp, LENGTH)
        return (
            (types.none(target, *square, source, *square), generate) if target.dtype == source.dtype else None
        )

    return intrinsic(typed)


# Both take the target's square and then the source's. Rows of the target may repeat where it is added to.
transpose, add_transposed = _transposer(adds=False), _transposer(adds=True)
