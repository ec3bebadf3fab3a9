"""How much work a call is, read from its arguments before it runs.

A measure takes the arrays that `unwrapped` has found, the arguments and the keywords. It never
raises: arguments that make no sense are left for NumPy or the routine to refuse.
"""

from typing import Any

import numpy

from .._engine.storage import View

Found = list[Any]
Args = tuple[Any, ...]
Keywords = dict[str, Any]

# What a measure gives for a call that only makes a view, and so runs wherever the data is.
NO_WORK = -1.0

_HostArray = numpy.ndarray
# Below this, an upper bound will do.
_NEGLIGIBLE = 1024
# What the copy of a strided element costs, in the units of `product`.
_COPY_UNITS = 4


def size_of(value: Any) -> float:
    """The elements of an array or, roughly, of nested lists."""
    if isinstance(value, View):
        array = value
        return array._size
    kind = type(value)
    if kind is _HostArray:
        return value.size
    size = 1
    for _ in range(64):
        if (kind is not list and kind is not tuple) or not value:
            break
        size *= len(value)
        value = value[0]
        kind = type(value)
    return size * size_of(value) if kind is _HostArray or isinstance(value, View) else size


def is_array(value: Any) -> bool:
    return isinstance(value, View) or type(value) is _HostArray


def shape_of(value: Any) -> Args:
    if isinstance(value, View):
        array = value
        return array._known_layout.shape if array._host is None else array._host.shape
    return value.shape if type(value) is _HostArray else ()


def dtype_in(value: Any) -> Any:
    """Of our array or of NumPy's."""
    if isinstance(value, View):
        array = value
        return array._known_layout.dtype if array._host is None else array._host.dtype
    return value.dtype


def first_argument(args: Args, kwargs: Keywords) -> Any:
    """The argument that is written to. If it is given by name, any may be."""
    return args[0] if args else tuple(kwargs.values())


def _argument(args: Args, kwargs: Keywords, position: int, name: str) -> Any:
    return args[position] if position < len(args) else kwargs.get(name)


def count_of(value: Any) -> float:
    """A number that counts elements, or the product of a shape."""
    kind = type(value)
    if kind is int:
        return value if -(2**62) < value < 2**62 else 0
    if kind is tuple or kind is list:
        count = 1.0
        for extent in value:
            count *= count_of(extent) if type(extent) is int else _number(extent, 1)
        return count
    return _number(value, 1)


def _number(value: Any, default: float) -> float:
    kind = type(value)
    if kind is int:
        return count_of(value)
    if kind is float or isinstance(value, (numpy.integer, numpy.floating)):
        return float(value)
    if isinstance(value, View) and not value.ndim and value.dtype.kind in "iuf":  # type: ignore[attr-defined]
        return float(value)  # type: ignore[arg-type]
    return default


def _broadcast_size(arrays: Found) -> float:
    extents: list[int] = []
    for array in arrays:
        for axis, extent in enumerate(reversed(shape_of(array))):
            if axis == len(extents):
                extents.append(extent)
            elif extents[axis] == 1:
                extents[axis] = extent
    return count_of(extents)


def one(found: Found, args: Args, kwargs: Keywords) -> float:
    return 1


def total(found: Found, args: Args, kwargs: Keywords) -> float:
    size = 0.0
    for item in found:
        size += size_of(item)
    return size


def broadcast(found: Found, args: Args, kwargs: Keywords) -> float:
    bound, largest, shape, are_alike = 1.0, 1.0, None, True
    for item in found:
        size = size_of(item)
        bound *= size
        largest = max(largest, size)
    if bound < _NEGLIGIBLE or bound == largest:
        return bound
    for item in found:
        if size_of(item) != 1:
            own = shape_of(item)
            are_alike = are_alike and (shape is None or own == shape)
            shape = own
    return largest if are_alike else _broadcast_size(found)


def resident(found: Found, args: Args, kwargs: Keywords) -> float:
    """For what makes a view if it can: no work, unless a device has been using the data."""
    size = 0.0
    for item in found:
        if isinstance(item, View):
            array = item
            size += array._size if array._storage.is_wanted_on_device else 0
    return size


def converted(found: Found, args: Args, kwargs: Keywords) -> float:
    """As `resident`, but NumPy's own arrays, and lists of arrays, are copied."""
    if len(found) == 1 and args and args[0] is found[0] and type(found[0]) is not _HostArray:
        return resident(found, args, kwargs)
    return total(found, args, kwargs)


def outer(found: Found, args: Args, kwargs: Keywords) -> float:
    """Every element of each operand with every element of the others."""
    size = 1.0
    for item in found:
        size *= size_of(item)
    return size


def of_shape(found: Found, args: Args, kwargs: Keywords) -> float:
    return count_of(_argument(args, kwargs, 0, "shape"))


def of_second_shape(found: Found, args: Args, kwargs: Keywords) -> float:
    return count_of(_argument(args, kwargs, 1, "shape"))


def square(found: Found, args: Args, kwargs: Keywords) -> float:
    side = _number(args[0], 1) if args else 1
    return side * side + total(found, args, kwargs)


def rectangle(found: Found, args: Args, kwargs: Keywords) -> float:
    rows = _number(_argument(args, kwargs, 0, "N"), 1)
    return rows * _number(_argument(args, kwargs, 1, "M"), rows)


def diagonal(found: Found, args: Args, kwargs: Keywords) -> float:
    """A vector becomes a square matrix, and a matrix gives a view."""
    if len(found) == 1 and len(shape_of(found[0])) == 1:
        return size_of(found[0]) ** 2
    return NO_WORK


def side(found: Found, args: Args, kwargs: Keywords) -> float:
    """The length of the diagonals."""
    size = first(found, args, kwargs)
    return size if size < _NEGLIGIBLE else size / (order_of(found) or 1)


def cast(found: Found, args: Args, kwargs: Keywords) -> float:
    may_return_itself = kwargs and not kwargs.get("copy", True) and len(args) == 2 and found
    return (
        NO_WORK
        if may_return_itself and is_array(found[0]) and found[0].dtype == args[1]
        else total(found, args, kwargs)
    )


def sets(found: Found, args: Args, kwargs: Keywords) -> float:
    """Along an axis, a device sorts once for each column, which only many short rows repay."""
    axis = _argument(args, kwargs, 4, "axis")
    if (
        type(axis) is not int
        or not found
        or not -len(shape := shape_of(found[0])) <= axis < len(shape)
    ):
        return total(found, args, kwargs)
    return shape[axis] if shape[axis] ** 2 > 1000 * size_of(found[0]) else 0


def stepped(found: Found, args: Args, kwargs: Keywords) -> float:
    stop = _argument(args, kwargs, 1, "stop")
    first = _number(_argument(args, kwargs, 0, "start"), 0)
    span = first if stop is None else _number(stop, 0) - first
    return span / (_number(_argument(args, kwargs, 2, "step"), 1) or 1)


def spaced(found: Found, args: Args, kwargs: Keywords) -> float:
    return _number(_argument(args, kwargs, 2, "num"), 50) * broadcast(found, args, kwargs)


def _points(given: Any) -> float:
    if type(given) is not slice:
        return size_of(given)
    if isinstance(given.step, complex):
        return abs(given.step)
    return (_number(given.stop, 0) - _number(given.start, 0)) / (_number(given.step, 1) or 1)


def full_grid(found: Found, args: Args, kwargs: Keywords) -> float:
    size = 1.0
    for given in args[0] if type(args[0]) is tuple else args:
        size *= _points(given)
    return size


def joined_ranges(found: Found, args: Args, kwargs: Keywords) -> float:
    size = 0.0
    for given in args[0] if type(args[0]) is tuple else args:
        size += _points(given)
    return size


def mesh(found: Found, args: Args, kwargs: Keywords) -> float:
    if kwargs.get("sparse") or not kwargs.get("copy", True):
        return NO_WORK
    return len(args) * outer(found, args, kwargs)


def repeated(found: Found, args: Args, kwargs: Keywords) -> float:
    times = args[1] if len(args) > 1 else kwargs.get("reps", kwargs.get("repeats"))
    if not args or (type(times) is list and len(times) > 8):  # a count for each element
        return total(found, args, kwargs)
    return size_of(args[0]) * count_of(times)


def second(found: Found, args: Args, kwargs: Keywords) -> float:
    """For queries of a table, and updates of one: the table's size is no work."""
    return size_of(args[1]) if len(args) > 1 else 0


def first(found: Found, args: Args, kwargs: Keywords) -> float:
    return size_of(args[0]) if args else 0


def taken(found: Found, args: Args, kwargs: Keywords) -> float:
    count, axis = size_of(_argument(args, kwargs, 1, "indices")), _argument(args, kwargs, 2, "axis")
    if type(axis) is not int or not args:
        return count
    shape = shape_of(args[0])
    return count * size_of(args[0]) / (shape[axis] or 1) if -len(shape) <= axis < len(shape) else 0


def selected(found: Found, args: Args, kwargs: Keywords) -> float:
    """The elements that `args[0][args[1]]` reads, where a mask counts as a third true."""
    key, size = args[1], total(found, args, kwargs)
    if size < 8 * _NEGLIGIBLE:
        return size
    shape = shape_of(args[0])
    items = key if type(key) is tuple else (key,)
    size, axis, ndim, indices = 1.0, 0, len(shape), []
    for position, item in enumerate(items):
        kind = type(item)
        if item is Ellipsis:
            last = ndim - sum([x is not None for x in items[position + 1 :]])
            size *= count_of(shape[axis:last])
            axis = max(axis, last)
        elif kind is slice and axis < ndim:
            size *= _length_of(item, shape[axis])
            axis += 1
        elif is_array(item) and item.dtype.kind == "b":
            size *= size_of(item) / 3
            axis += item.ndim
        elif item is not None:
            if is_array(item):
                indices.append(item)
            else:
                size *= size_of(item)
            axis += 1
    return size * broadcast(indices, args, kwargs) * count_of(shape[axis:])


def flat_selected(found: Found, args: Args, kwargs: Keywords) -> float:
    key, size = args[1], size_of(args[0])
    return (
        size
        if key is Ellipsis
        else _length_of(key, int(size))
        if type(key) is slice
        else size_of(key)
    )


def _length_of(cut: slice, extent: int) -> float:
    try:
        return len(range(*cut.indices(extent)))
    except (TypeError, ValueError):
        return 0


def product(found: Found, args: Args, kwargs: Keywords) -> float:
    """For `a @ b`: a unit for each element, and for so many multiplications."""
    size = total(found, args, kwargs)
    if size < _NEGLIGIBLE / 4 or len(args) < 2:
        return size
    left, right = shape_of(args[0]), shape_of(args[1])
    if not left or not right:
        return size
    rows, columns = size_of(args[0]), right[-1] if len(right) > 1 else 1
    if len(right) > 2 and len(right) > len(left):
        rows, columns = size_of(args[1]), left[-2] if len(left) > 1 else 1
    written = rows * columns / (left[-1] or 1)
    if left[-1] == 1:  # NumPy then does without BLAS
        return size + 8 * written
    return size + 2 * written + rows * columns / _steps_per_unit(args)


def contraction(found: Found, args: Args, kwargs: Keywords) -> float:
    """For products whose axes are not worked out: as if the operands were square matrices."""
    size = total(found, args, kwargs)
    if size < _NEGLIGIBLE or all([len(shape_of(item)) < 2 for item in found]):  # noqa: C419
        return size
    return size + size**1.5 / 100


def tensor_product(found: Found, args: Args, kwargs: Keywords) -> float:
    """For `tensordot`, in the units of `product`. NumPy first copies an operand with gaps."""
    size = total(found, args, kwargs)
    if size < _NEGLIGIBLE or len(args) < 2 or not (is_array(args[0]) and is_array(args[1])):
        return size
    shape, axes = shape_of(args[0]), _argument(args, kwargs, 2, "axes")
    try:
        if axes is None or isinstance(axes, (int, numpy.integer)):
            terms = count_of(shape[len(shape) - (2 if axes is None else axes) :])
        else:
            terms = count_of([shape[axis] for axis in numpy.atleast_1d(axes[0])])
    except (TypeError, LookupError, ValueError):
        return size
    for operand in args[:2]:
        size += 0 if operand.flags.forc else _COPY_UNITS * size_of(operand)
    return size + size_of(args[0]) * size_of(args[1]) / (terms or 1) / _steps_per_unit(args[:2])


def _steps_per_unit(operands: Args) -> float:
    """BLAS does some thirty multiplications in the time that it reads one element."""
    return 32 if operands[0].dtype.kind in "fc" or operands[1].dtype.kind in "fc" else 1


def summation(found: Found, args: Args, kwargs: Keywords) -> float:
    """For `einsum`: one step for each combination of its labels, unless BLAS takes them."""
    size = total(found, args, kwargs)
    if len(found) < 2 or not args or type(args[0]) is not str:
        return size
    extents: dict[Any, int] = {}
    for text, operand in zip(args[0].partition("-")[0].split(","), args[1:], strict=False):
        shape = shape_of(operand)
        head, _, tail = text.replace(" ", "").partition("...")
        labels = [*head, *range(len(head) + len(tail) - len(shape), 0), *tail]
        for label, extent in zip(labels, shape, strict=False):
            extents[label] = max(extent, extents.get(label, 1))
    steps = count_of(list(extents.values()))
    if kwargs.get("optimize") and len(args) == 3 and is_array(args[1]) and is_array(args[2]):
        return size + steps / _steps_per_unit(args[1:])
    return steps


def elimination(found: Found, args: Args, kwargs: Keywords) -> float:
    """For LU and Cholesky, whose time for each element grows with the order."""
    size = total(found, args, kwargs)
    return size * 10 if size < 64 else size * (10 + order_of(found) / 8)


def order_of(found: Found) -> float:
    """The shorter side of the matrices in the first array."""
    return min(shape_of(found[0])[-2:], default=0) if found else 0


# With one array among the arguments, these measures give at most about its size.
BY_OPERANDS = (None, one, total, broadcast, resident, converted, cast, first, side, taken, sets)
