"""The LLVM instructions behind `lanes`, and behind the operators on its vectors."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from arena.kernels import lanes
from arena.kernels.lanes import LANES

# For the types of a call's arguments: its signature, and the function that writes its instructions.
Lowering = tuple[Any, Callable[..., Any]]


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"Lanes{bits}")


def _vector(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), LANES)


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, _vector(lanes.bits))


register_model(_LanesType)(_LanesModel)


def _address(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, _vector(array_type.dtype.bitwidth).as_pointer())


def _as_vector(context: Any, builder: Any, value: Any, given: Any, bits: int) -> Any:
    """Return a number, or a vector of another width, as a vector of this width."""
    if isinstance(given, _LanesType):
        if given.bits == bits:
            return value
        return (builder.zext if given.bits < bits else builder.trunc)(value, _vector(bits))
    number = context.cast(builder, value, given, getattr(types, f"uint{bits}"))
    single = builder.insert_element(_vector(bits)(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(single, single, _vector(32)(None))


def _load(row: Any) -> Lowering:
    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, row, args[0]), align=1)

    return _LanesType(row.dtype.bitwidth)(row), lower


def _store(row: Any, value: Any) -> Lowering:
    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        vector = _as_vector(context, builder, args[1], value, row.dtype.bitwidth)
        builder.store(vector, _address(context, builder, row, args[0]), align=1)
        return context.get_dummy_value()

    return types.none(row, value), lower


def _lanes(value: Any, dtype: Any) -> Lowering:
    bits = dtype.instance_type.bitwidth

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[0], value, bits)

    return _LanesType(bits)(value, dtype), lower


def _call(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    full_name = f"llvm.{name}.v{LANES}i{vectors[0].type.element.width}"
    signature = ir.FunctionType(result, [vector.type for vector in vectors])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), vectors
    )


def _excess(value: Any, limit: Any) -> Lowering:
    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        other = _as_vector(context, builder, args[1], limit, value.bits)
        return _call(builder, "usub.sat", other.type, args[0], other)

    return value(value, limit), lower


def _bit_count(value: Any) -> Lowering:
    return value(value), lambda _, builder, __, args: _call(builder, "ctpop", args[0].type, args[0])


def _highest(value: Any) -> Lowering:
    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        top = _call(builder, "vector.reduce.umax", args[0].type.element, args[0])
        return builder.zext(top, ir.IntType(64))

    return types.int64(value), lower


def _operator(instruction: str) -> Callable[[Any, Any], Lowering]:
    def typed(left: Any, right: Any) -> Lowering:
        def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
            other = _as_vector(context, builder, args[1], right, left.bits)
            if instruction.isidentifier():
                return getattr(builder, instruction)(args[0], other)
            return builder.zext(builder.icmp_unsigned(instruction, args[0], other), other.type)

        return left(left, right), lower

    return typed


def _define(function: Callable[..., Any], typed: Callable[..., Lowering], *takes: type) -> None:
    """Have calls with arguments of these types written out in place, with nothing to compile."""

    def signature_for(first: Any, second: Any = None) -> Any:
        args = [first] if second is None else [first, second]
        fits = len(args) == len(takes) and all(map(isinstance, args, takes))
        return typed(*map(types.unliteral, args))[0] if fits else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return typed(*signature.args)[1](context, builder, signature, args)

    type_callable(function)(lambda _context: signature_for)
    lower_builtin(function, *takes)(lower)


_OPERATORS = {
    "add": (operator.add, operator.iadd),
    "sub": (operator.sub, operator.isub),
    "mul": (operator.mul, operator.imul),
    "or_": (operator.or_, operator.ior),
    "and_": (operator.and_, operator.iand),
    "xor": (operator.xor, operator.ixor),
    "shl": (operator.lshift, operator.ilshift),
    "lshr": (operator.rshift, operator.irshift),
    "==": (operator.eq,),
    ">": (operator.gt,),
}

_define(lanes.load, _load, types.Array)
_define(lanes.store, _store, types.Array, types.Type)
_define(lanes.lanes, _lanes, types.Type, types.NumberClass)
_define(lanes.excess, _excess, _LanesType, types.Type)
_define(lanes.bit_count, _bit_count, _LanesType)
_define(lanes.highest, _highest, _LanesType)
for _instruction, _functions in _OPERATORS.items():
    for _function in _functions:
        _define(_function, _operator(_instruction), _LanesType, types.Type)
