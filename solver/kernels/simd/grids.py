"""Views of a flat array as a matrix of `Lanes`, read and written as `view[i, j]` or `view[i]`.

A view is a pointer and two strides. Nothing is checked, and the array must outlive it.

- `grid`: whole registers, for workspaces.
- `window`: rows of `count` numbers within a vector of sequences; column j is a row's j-th register. Lanes
  past the end of a row read as zero and are not written.
- `shared`: one number an entry, read into every lane.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from solver.kernels.jit import inline
from solver.kernels.simd.lanes import VECTOR, WIDTH, as_lanes, broadcast, call, lanes_type

Grid = Any  # for annotations
ALIGNMENT = cgutils.int32_t(8)

# Passes read many short rows at once, which the processor's own prefetcher follows badly.
AHEAD = 6000  # numbers: far enough to hide the latency, and near enough to stay in the L2 cache


class GridType(types.Type):
    """The Numba type of a view. `mode` is grid, window or shared; a `streamed` view prefetches."""

    def __init__(self, mode: str, streamed: bool = False) -> None:
        super().__init__(f"{'streamed ' * streamed}{mode}{WIDTH}")
        self.mode, self.streamed = mode, streamed


@register_model(GridType)
class _GridModel(models.StructModel):
    def __init__(self, manager: Any, kind: GridType) -> None:
        strides = [(name, types.intp) for name in ("down", "across", "count", "ahead")]
        super().__init__(manager, kind, [("data", types.CPointer(types.float64)), *strides])


class View:
    """Emits the LLVM code that loads and stores entries of one view."""

    def __init__(self, context: Any, builder: ir.IRBuilder, kind: GridType, value: ir.Value) -> None:
        self.builder, self.mode, self.streamed = builder, kind.mode, kind.streamed
        self.fields = context.make_helper(builder, kind, value)
        builder.function.attributes.add("optsize")  # loops over views are short, and lose by unrolling

    def address(self, i: ir.Value, j: ir.Value) -> ir.Value:
        builder, fields = self.builder, self.fields
        return builder.gep(
            fields.data, [builder.add(builder.mul(i, fields.down), builder.mul(j, fields.across))]
        )

    def load(self, i: ir.Value, j: ir.Value) -> ir.Value:
        builder = self.builder
        if self.mode == "shared":
            return broadcast(builder, builder.load(self.address(i, j)))
        pointer = builder.bitcast(self.address(i, j), VECTOR.as_pointer())
        if self.streamed:
            _prefetch(builder, builder.gep(self.address(i, j), [self.fields.ahead]))
        result, name = cgutils.alloca_once(builder, VECTOR), f"llvm.masked.load.v{WIDTH}f64.p0"
        with self._if_whole(j) as (whole, part):
            with whole:
                builder.store(builder.load(pointer, align=8), result)
            with part:
                zero = ir.Constant(VECTOR, None)
                builder.store(call(builder, name, VECTOR, pointer, ALIGNMENT, self._mask(j), zero), result)
        return builder.load(result)

    def store(self, i: ir.Value, j: ir.Value, value: ir.Value) -> None:
        builder, name = self.builder, f"llvm.masked.store.v{WIDTH}f64.p0"
        pointer = builder.bitcast(self.address(i, j), VECTOR.as_pointer())
        with self._if_whole(j) as (whole, part):
            with whole:
                builder.store(value, pointer, align=8)
            with part:
                call(builder, name, ir.VoidType(), value, pointer, ALIGNMENT, self._mask(j))

    def _if_whole(self, j: ir.Value) -> Any:
        """Branches on whether register j lies wholly inside the row, since masked moves are often slow."""
        whole = self.builder.icmp_signed(">=", self._left(j), j.type(WIDTH))
        return self.builder.if_else(cgutils.true_bit if self.mode == "grid" else whole, likely=True)

    def _left(self, j: ir.Value) -> ir.Value:
        """How many numbers of a row remain from register j on."""
        return self.builder.sub(self.fields.count, self.builder.mul(j, j.type(WIDTH)))

    def _mask(self, j: ir.Value) -> ir.Value:
        numbers = ir.Constant(ir.VectorType(j.type, WIDTH), list(range(WIDTH)))
        return self.builder.icmp_signed("<", numbers, broadcast(self.builder, self._left(j)))


def _prefetch(builder: ir.IRBuilder, address: ir.Value) -> None:
    reading, second_cache, data = map(cgutils.int32_t, (0, 2, 1))
    call(
        builder,
        "llvm.prefetch.p0",
        ir.VoidType(),
        builder.bitcast(address, cgutils.voidptr_t),
        reading,
        second_cache,
        data,
    )


def _maker(mode: str) -> Any:
    """The intrinsic that builds views of one mode from an array, a start, two strides and a row length."""
    kind = GridType(mode)

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        fields = context.make_helper(builder, kind)
        array = context.make_array(signature.args[0])(context, builder, values[0])
        fields.data = builder.gep(array.data, [values[1]])
        fields.down, fields.across, fields.count = values[2:]
        return fields._getvalue()

    def typed(_: Any, array: Any, start: Any, down: Any, across: Any, count: Any) -> Any:
        return (kind(array, *[types.intp] * 4), generate) if array.dtype == types.float64 else None

    return intrinsic(typed)


_grid, _window, _shared = map(_maker, ("grid", "window", "shared"))


@inline
def grid(array: Any, start: int, columns: int) -> Grid:
    """Rows of `columns` registers, from register number `start` of `array`."""
    return _grid(array, start * WIDTH, columns * WIDTH, WIDTH, 0)


@inline
def window(array: Any, start: int, stride: int, count: int) -> Grid:
    """Row i is `array[start + i * stride :][:count]`."""
    return _window(array, start, stride, WIDTH, count)


@inline
def shared(array: Any, start: int, down: int, across: int) -> Grid:
    """Entry (i, j) is `array[start + i * down + j * across]`."""
    return _shared(array, start, down, across, 0)


@intrinsic
def corner(_: Any, view: Any, i: Any, j: Any) -> Any:
    """The view whose entry (0, 0) is entry (i, j) of `view`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        part = View(context, builder, view, values[0])
        part.fields.data, part.fields.count = part.address(*values[1:]), part._left(values[2])
        return part.fields._getvalue()

    return view(view, types.intp, types.intp), generate


@intrinsic
def streamed(_: Any, view: Any, ahead: Any) -> Any:
    """The same view, but each read also prefetches the address `ahead` numbers on (back, if negative)."""
    kind = GridType(view.mode, streamed=True)

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        fields = context.make_helper(builder, kind, values[0])
        fields.ahead = values[1]
        return fields._getvalue()

    return kind(view, types.intp), generate


@intrinsic
def prefetch(_: Any, view: Any, i: Any) -> Any:
    """Asks the processor to load `view[i]` into cache. The entry may lie outside the array."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        _prefetch(builder, View(context, builder, view, values[0]).address(values[1], cgutils.intp_t(0)))
        return context.get_dummy_value()

    return types.none(view, types.intp), generate


@intrinsic
def transposed(_: Any, view: Any) -> Any:
    """A `grid` or `shared` view with rows and columns exchanged."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        fields = context.make_helper(builder, view, values[0])
        fields.down, fields.across = fields.across, fields.down
        return fields._getvalue()

    return (view(view), generate) if view.mode != "window" else None


def _place(context: Any, builder: ir.IRBuilder, kind: types.Type, index: ir.Value) -> list[ir.Value]:
    """The row and column of an index, which is `i` or `(i, j)`."""
    if isinstance(kind, types.Integer):
        return [context.cast(builder, index, kind, types.intp), cgutils.intp_t(0)]
    pairs = zip(cgutils.unpack_tuple(builder, index), kind, strict=True)
    return [context.cast(builder, value, part, types.intp) for value, part in pairs]


@type_callable(operator.getitem)
def _type_load(_: Any) -> Any:
    return lambda view, index: lanes_type if isinstance(view, GridType) else None


@type_callable(operator.setitem)
def _type_store(_: Any) -> Any:
    return lambda view, index, value: types.none if isinstance(view, GridType) else None


@lower_builtin(operator.getitem, GridType, types.Integer)
@lower_builtin(operator.getitem, GridType, types.BaseTuple)
def _load(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    view = View(context, builder, signature.args[0], values[0])
    return view.load(*_place(context, builder, signature.args[1], values[1]))


@lower_builtin(operator.setitem, GridType, types.Integer, types.Any)
@lower_builtin(operator.setitem, GridType, types.BaseTuple, types.Any)
def _store(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    i, j = _place(context, builder, signature.args[1], values[1])
    value = as_lanes(context, builder, values[2], signature.args[2])
    View(context, builder, signature.args[0], values[0]).store(i, j, value)
    return context.get_dummy_value()


@inline
def registers(count: int) -> int:
    """How many registers hold `count` numbers."""
    return (count + WIDTH - 1) // WIDTH
