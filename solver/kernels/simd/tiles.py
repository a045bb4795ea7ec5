"""The small matrix product that the payoff and the Newton factorisation use.

It works on one tile of the result at a time, whose sums stay in registers.
"""

import itertools
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from solver.kernels.jit import inline, modes, routine
from solver.kernels.simd.grids import Grid, View, corner
from solver.kernels.simd.lanes import AVX512, VECTOR, broadcast, fused

ROWS, COLUMNS = 4, 4 if AVX512 else 3  # a tile's sums, one row of operands and one more fill the registers

# Which entries `multiply` may skip: none, or those above the diagonal of its result or its left operand.
FULL, LOWER_RESULT, LOWER_LEFT = modes(3)


@intrinsic
def _tile(_: Any, out: Any, left: Any, right: Any, rows: Any, columns: Any, depth: Any, sign: Any) -> Any:
    """`multiply` for at most ROWS by COLUMNS entries, unrolled once for each size."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        out, left, right = (View(context, builder, signature.args[n], values[n]) for n in range(3))
        rows, columns, depth, sign = values[3:]
        scale = broadcast(builder, sign)
        number, done = cgutils.intp_t, builder.append_basic_block()

        switch = builder.switch(builder.add(builder.mul(rows, number(COLUMNS)), columns), done)
        for height, width in itertools.product(range(1, ROWS + 1), range(1, COLUMNS + 1)):
            case = builder.append_basic_block()
            switch.add_case(number(height * COLUMNS + width), case)
            builder.position_at_end(case)
            places = itertools.product(range(height), range(width))
            sums = {place: cgutils.alloca_once_value(builder, ir.Constant(VECTOR, None)) for place in places}
            with cgutils.for_range(builder, depth) as loop:
                row = [right.load(loop.index, number(j)) for j in range(width)]
                for i in range(height):
                    factor = left.load(loop.index, number(i))
                    for j in range(width):
                        builder.store(fused(builder, factor, row[j], builder.load(sums[i, j])), sums[i, j])
            for (i, j), cell in sums.items():
                before = out.load(number(i), number(j))
                out.store(number(i), number(j), fused(builder, scale, builder.load(cell), before))
            builder.branch(done)
        builder.position_at_end(done)
        return context.get_dummy_value()

    return types.none(out, left, right, types.intp, types.intp, types.intp, types.float64), generate


@inline
def tile_size(left: int, most: int) -> int:
    """The side of the next tile, at most `most`, when `left` rows or columns remain.

    It avoids a thin last tile, which has too few independent sums to keep the processor busy.
    """
    return most - 1 if most < left <= 2 * most - 2 or left == 3 * most - 3 else min(left, most)


@routine
def multiply(out: Grid, left: Grid, right: Grid, shape: tuple[int, int, int], sign: float, skip: int) -> None:
    """out[i, j] += sign * Σₖ left[k, i] * right[k, j], for `shape` = (rows, columns, depth).

    With LOWER_RESULT, entries above the diagonal of `out` are left undefined. With LOWER_LEFT, those of
    `left` must be zero.
    """
    rows, columns, depth = shape
    i = 0
    while i < rows:
        height = tile_size(rows - i, ROWS)
        stop = i + height if skip & LOWER_RESULT else columns
        k = i if skip & LOWER_LEFT else 0
        j = 0
        while j < stop:
            width = tile_size(stop - j, COLUMNS)
            _tile(corner(out, i, j), corner(left, k, i), corner(right, k, j), height, width, depth - k, sign)
            j += width
        i += height
