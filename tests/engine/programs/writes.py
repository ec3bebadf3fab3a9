"""Random statements that change an array in place."""

import numpy

from .expressions import form, key, replaced
from .extents import ONE, fixed, index_in, size_of
from .scope import Scope
from .terms import applied, cast, castable, require, small, summable

_UFUNCS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "bitwise_xor": "^"}


class Writes(Scope):
    def value_for(self, target, shape, depth=2):
        """Something to assign to a part of `target` that has `shape`."""
        if self.chance(0.15):
            return self.terms.number(target.dtype, same_kind=True)
        value = self.terms.operand(shape, depth)
        return castable(value, target.dtype) if value.shape else cast(value, target.dtype)

    def update_for(self, target, shape, depth=1):
        """A ufunc's name and a second operand, with which `target` can be updated exactly."""
        name = self.random.choice(["add", "add", "subtract", *_UFUNCS])
        require(target.kind != "c" or name in ("add", "subtract"))
        if self.chance(0.3):
            return self._checked(name, target, self.terms.number(target.dtype, same_kind=True))
        value = self.terms.operand(shape, depth)
        if not numpy.can_cast(
            numpy.result_type(target.dtype, value.dtype), target.dtype, "same_kind"
        ):
            value = cast(value, target.dtype)
        return self._checked(name, target, value)

    def _checked(self, name, target, value):
        result = applied(f"np.{name}({{}}, {{}})", (), target, value)
        require(numpy.can_cast(result.dtype, target.dtype, "same_kind"))
        return name, value

    @form("core", 12)
    def _assign(self):
        target = self.target(small_too=True)
        value = self.value_for(target, target.shape, self.random.randrange(3))
        if target.is_small:
            value = small(cast(self.terms.operand(target.shape), target.dtype))
        if len(target.shape) == 1 and value.shape:
            value = f"as_it_is_now({value})"
        return [f"{target}{'' if target.text.endswith(']') else '[...]'} = {value}"]

    @form("core", 14)
    def _update(self):
        target = self.target()
        name, value = self.update_for(target, target.shape, self.random.randrange(3))
        return [f"{target} {_UFUNCS[name]}= {value}"]

    @form("core", 5)
    def _out(self):
        target = self.target()
        first = cast(self.terms.operand(target.shape), target.dtype)
        name, second = self.update_for(first, target.shape)
        return [f"np.{name}({first}, {second}, out={target})"]

    @form("core", 3)
    def _stencil(self):
        variable = self.variable()
        require(variable.writeable and not variable.is_small and variable.kind != "b")
        axis = self.terms.axis_of(variable.shape)
        require(min(variable.shape[axis]) > 2)
        parts = self.random.choice(
            [("1:-1", "2:", ":-2"), ("1:", ":-1", "1:"), (":-1", "1:", ":-1")]
        )
        middle, after, before = (f"{variable}{key(axis, part)}" for part in parts)
        return [f"{middle} {self.random.choice(['=', '+='])} {after} - {before}"]

    @form("core", 4)
    def _element(self):
        target = self.filled_target()
        place = ", ".join(str(index_in(self.random, extent)) for extent in target.shape)
        lines = [f"{target}[{place}] = {self.value_for(target, (), 1)}"]
        return lines + [f"see({target}[{place}])"] * self.chance(0.3)

    @form("core", 2)
    def _fill(self):
        target = self.target()
        text = self.random.choice(["{}.fill({})", "{}.fill({})", "{}.flat = {}"])
        return [text.format(target, self.value_for(target, (), 1))]

    @form("selection", 6)
    def _masked(self):
        target = self.target()
        mask = self.terms.mask(self.terms.broadcastable(target.shape))
        if self.chance(0.5):
            name, value = self.update_for(target, target.shape)
            return [f"np.{name}({target}, {value}, out={target}, where=as_it_is_now({mask}))"]
        value = castable(self.terms.operand(target.shape), target.dtype)
        return [f"np.copyto({target}, as_it_is_now({value}), 'unsafe', as_it_is_now({mask}))"]

    @form("costly", 2)
    def _two_outputs(self):
        target = self.target()
        require(target.kind in "iuf" and not self.terms.in_loop)
        operands = [cast(self.terms.operand(target.shape), target.dtype) for _ in range(2)]
        line = self.define(target.copied())
        return [line, "np.divmod({}, {}, out=({}, {}))".format(*operands, target, self.newest())]

    @form("reductions", 2)
    def _reduce_into(self):
        target = self.filled_target()
        axis, extent = (
            self.random.randint(0, len(target.shape)),
            self.random.choice(self.terms.extents),
        )
        shape = (*target.shape[:axis], extent, *target.shape[axis:])
        source = summable(cast(self.terms.of(shape, 1), target.dtype), extent)
        require(source.dtype == target.dtype)
        return [f"np.add.reduce({source}, {axis}, '{target.dtype}', out={target})"]

    @form("indexing", 8)
    def _scatter(self):
        target = self.filled_target()
        axis = self.terms.axis_of(target.shape)
        count = self.random.choice([fixed(3), *self.terms.extents])
        shape, where = (
            replaced(target.shape, axis, count),
            self.terms.indices((count,), target.shape[axis]),
        )
        if axis + 1 < len(shape) and self.chance(0.3):
            where += f", {self.terms.indices((count,), shape[axis + 1])}"
            shape = replaced(shape, axis + 1)
        if self.chance(0.4):
            name, value = self.update_for(target, shape)
            return [f"{target}{key(axis, where)} {_UFUNCS[name]}= {value}"]
        return [f"{target}{key(axis, where)} = as_it_is_now({self.value_for(target, shape, 1)})"]

    @form("indexing", 6)
    def _through_mask(self):
        target = self.target()
        leading = self.random.choice([len(target.shape), len(target.shape), 1])
        mask, choice = (
            f"as_it_is_now({self.terms.mask(target.shape[:leading])})",
            self.random.random(),
        )
        if choice < 0.05:
            return [self.hold(f"np.nonzero({mask})")]
        if choice < 0.2:
            return [self.hold(f"{self.terms.of(target.shape, 1)}[{mask}]")]
        if choice < 0.35:
            name = self.random.choice(["max", "min", "any", "all"])
            source = self.terms.of(target.shape, 1)
            require(source.kind in "biu")  # which of two zeros is the larger is left open
            return [f"see({source}[{mask}].{name}() if np.any({mask}) else 0)"]
        if choice < 0.5:
            source = castable(self.terms.of(target.shape, 1), target.dtype)
            return [f"{target}[{mask}] = {source}[{mask}]"]
        if choice < 0.62:
            name, value = self.update_for(target, target.shape)
            require(getattr(value, "shape", None) == target.shape)
            picked = f"{target}[{mask}] {_UFUNCS[name]} {value}[{mask}]"
            return [self.hold(picked) if self.chance(0.3) else f"{target}[{mask}] = {picked}"]
        if choice < 0.8:
            name, value = self.update_for(target, target.shape[leading:])
            return [f"{target}[{mask}] {_UFUNCS[name]}= {value}"]
        return [
            f"{target}[{mask}] = as_it_is_now({self.value_for(target, target.shape[leading:], 1)})"
        ]

    @form("indexing", 4)
    def _put(self):
        target, count = self.filled_target(), fixed(self.random.randint(1, 6))
        values = f"as_it_is_now({cast(self.terms.of((count,), 1), target.dtype)})"
        where = self.terms.indices((count,), size_of(target.shape))
        mask = f"as_it_is_now({self.terms.mask(target.shape)})"
        texts = [
            f"{target}.put({where}, {values})",
            f"{target}.flat[{where}] = {values}",
            f"np.putmask({target}, {mask}, {values})",
            f"np.place({target}, {mask}, {values})",
            *[f"np.fill_diagonal({target}, {values})"] * (len(target.shape) == 2),
        ]
        return [self.random.choice(texts)]

    @form("indexing", 1)
    def _put_along_axis(self):
        target = self.filled_target()
        axis = self.terms.axis_of(target.shape)
        shape = replaced(target.shape, axis, ONE)
        where = f"np.asarray({self.terms.indices(shape, target.shape[axis])})"
        values = f"as_it_is_now({self.value_for(target, shape, 1)})"
        return [f"np.put_along_axis({target}, {where}, {values}, {axis})"]

    @form("indexing", 3)
    def _at(self):
        target, count = self.filled_target(), self.random.choice([fixed(4), *self.terms.extents])
        where = self.terms.indices((count,), target.shape[0])
        values = cast(self.terms.operand(replaced(target.shape, 0, count)), target.dtype)
        if target.kind in "biu":
            name = self.random.choice(["add", "add", "maximum", "multiply", "bitwise_xor"])
            return [f"np.{name}.at({target}, {where}, as_it_is_now({values}))"]
        require(target.dtype != "f2")
        # One line, so that shrinking cannot take the guard away.
        return [
            f"{target}[...] = {small(target)}; np.add.at({target}, {where}, {small(values)}.copy())"
        ]

    @form("ordering", 4)
    def _sort(self):
        target = self.target(small_too=True)
        return [f"{target}.sort({self.terms.axis_of(target.shape)}, kind='stable')"]

    @form("ordering", 2)
    def _scan_into(self):
        target = self.target()
        axis = self.terms.axis_of(target.shape)
        source = summable(cast(self.terms.of(target.shape, 1), target.dtype), target.shape[axis])
        require(source.dtype == target.dtype)
        return [f"np.cumsum({source}, {axis}, '{target.dtype}', out={target})"]
