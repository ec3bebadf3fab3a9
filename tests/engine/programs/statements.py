"""Random statements. A name keeps its shape and dtype, so a line can be left out or repeated."""

import itertools

import numpy

from .expressions import Expressions, Forms, form, key, replaced
from .extents import ONE, fixed, index_in, part_of, size_of
from .terms import (
    Term,
    Unsuitable,
    applied,
    cast,
    castable,
    clamped,
    real_part,
    require,
    small,
    summable,
)

FEATURES = (
    *("selection", "costly", "reductions", "indexing", "joining", "ordering", "products"),
    *("inexact", "loops", "exports", "fallbacks", "errors"),
)
_MOST_VARIABLES = 7
_UFUNCS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "bitwise_xor": "^"}
_TRANSCENDENTAL = ["exp", "tanh", "sin", "cos", "arctan", "log1p", "expm1", "cbrt"]
_READS = [
    *["see({})"] * 4,
    *["see({}.tolist())", "see(numpy.asarray({}))", "see({}.item(-1))", "synchronize({})"],
]
# `t` is a view to write to, `n` the length of its first axis, `e` a value of its shape and dtype.
_MISTAKES = [
    "{t}[np.array([0, {n}]) + 0] = {e}[0]",
    "{t}[[0, -{n} - 1]] += {e}[0]",
    "{e}[np.arange(2) * {n}]",
    "{t}[{n}] = 1",
    "{t}[np.ones({n} + 1, bool)] = 1",
    "{t}[{e} == {e}] = np.ones({t}.size + 2, bool)",
    "{t}[...] = np.ones((2, *{t}.shape), bool)",
    "{t}[...] += np.ones((2, *{t}.shape), bool)",
    "np.add({e}, 1j, out={t}.real)",
    "np.add({e}, {e}, out={t}, where=np.ones({t}.shape))",
    "np.copyto({t}.real, {e} * 1j)",
    "np.broadcast_to({t}, {t}.shape)[0] = 1",
    "np.put({t}, [{t}.size, 0], 1)",
    "np.maximum.at({t}, np.array([0, {n}]), {e}[0])",
    "{e}.take([0] * ({n} - 1) + [{n}], 0, out={t})",
    "{e}.sum({t}.ndim)",
    "{e}[:0].max(0, out={t}[0, ...])",
    "{t}.sort({t}.ndim)",
    "{e}.reshape({t}.size + 1)",
    "np.concatenate([{e}, {e}], out={t})",
    "({e} != 0) + numpy.uint8(1) + 256",
    "np.arange(2) ** (({e} != 0).flat[:2] - 2)",
    "bool(np.stack([{e}, {e}]))",
    "with np.errstate(divide='raise'): ({e} != 0) / 0.0",
]


class Statements(Forms):
    def __init__(self, random, features, dtypes, extents, is_large):
        """`extents` are the lengths of the long axes."""
        features = {"core", *features}
        super().__init__(random, features)
        most_elements = 5 * max(max(extent + 2) for extent in extents) ** 2
        self.terms = Expressions(random, features, dtypes, extents, most_elements)
        self.variables = self.terms.variables
        # NumPy reuses a large temporary, so the order of a large result cannot be foreseen, nor
        # whether reshaping it gives a view.
        self.is_large = is_large
        self._numbers = itertools.count()
        self._last_reads = []
        self._shared = []

    def program(self, length):
        rows, columns = self.terms.extents
        shapes = [(rows, columns), (rows, columns), (columns, rows), self.shape()]
        lines = [self.define(self.terms.data(shape, self.terms.dtype())) for shape in shapes]
        for _ in range(length):
            lines += self.draw()
            if len(self.variables) > _MOST_VARIABLES:
                lines += self._drop()
        reads = [f"see({name})" for name in self.variables] + self._last_reads
        self.random.shuffle(reads)
        return lines + reads

    def name(self, prefix):
        return f"{prefix}{next(self._numbers)}"

    def define(self, term):
        if self.is_large and ".reshape" in term.text:
            term = term.copied()
        name = self.name("x")
        # Without axes it may be a scalar.
        self.variables[name] = term._replace(text=name, writeable=term.writeable and term.shape)
        return f"{name} = {term}"

    def hold(self, text, tolerance=""):
        """A result that nothing uses, and that is read at the end."""
        name = self.name("r")
        self._last_reads.append(f"see({name}{tolerance and ', '}{tolerance})")
        return f"{name} = {text}"

    def shape(self):
        if self.variables and self.chance(0.6):
            return self.variable().shape
        rows, columns = self.random.sample(self.terms.extents, 2)
        few, two = fixed(self.random.randint(2, 4)), fixed(2)
        common = [(rows, columns), (rows,), (rows, few), (rows, columns, few), (few, rows, columns)]
        rare = [(), (rows, ONE), (ONE, columns), (fixed(0), rows), (two, few, two, rows, two)]
        return self.random.choice(common if self.chance(0.75) else rare)

    def variable(self):
        return self.random.choice(list(self.variables.values()))

    def target(self, small_too=False):
        """A variable, or a view of one, that may be given any values."""
        variable = self.variable()
        require(variable.writeable and (small_too or not variable.is_small))
        self.terms.last_target = variable
        if self.chance(0.35):
            return variable
        shape = [part_of(self.random, extent) for extent in variable.shape]
        if len(shape) > 1 and self.chance(0.2):
            del shape[self.terms.axis_of(shape)]
        view = self.terms.fitted(variable, tuple(shape[::-1] if self.chance(0.1) else shape))
        require(view)
        return view

    def filled_target(self):
        target = self.target()
        require(min(size_of(target.shape)))
        return target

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

    def float_value(self, shape, limit=4):
        """Finite real floats of full precision."""
        term = real_part(self.terms.of(shape, 1))
        if term.dtype not in ("f4", "f8"):
            term = cast(term, numpy.dtype(self.random.choice(["f4", "f8"])))
        return clamped(term, -limit, limit)

    @form("core", 16)
    def _define(self):
        require(not self.terms.in_loop)
        return [self.define(self.terms.of(self.shape(), self.random.randint(1, 3)))]

    @form("core", 10)
    def _rebind(self):
        variable = self.variable()
        require(not variable.is_small)
        value = self.terms.of(variable.shape, 1)
        if self.chance(0.6):
            text = self.random.choice(["({} + {})", "({} - {})"])
            value = applied(text, variable.shape, variable, value)
        value = cast(value, variable.dtype)
        if value.is_small or not value.writeable or (self.is_large and ".reshape" in value.text):
            value = value.copied()
        return [f"{variable} = {value}"]

    @form("core", 6)
    def _alias(self):
        require(not self.terms.in_loop)
        view = self.target(small_too=True)
        choice = self.random.random()
        if choice < 0.15:
            view = view.viewed("{}.T", view.shape[::-1])
        elif choice < 0.3:
            view = view.viewed("{}.reshape(-1)", [size_of(view.shape)])
        elif choice < 0.4 and view.kind in "iu" and not view.is_small:
            other = numpy.dtype(f"{'iu'[view.kind == 'i']}{view.dtype.itemsize}")
            view = Term(f"{view}.view('{other}')", view.shape, other)
        elif choice < 0.5 and view.kind == "c":
            view = view._replace(text=f"{view}.imag", dtype=real_part(view).dtype)
        return [self.define(view)]

    @form("core", 3)
    def _drop(self):
        require(len(self.variables) > 3 and not self.terms.in_loop)
        return [f"del {self.variables.pop(self.variable().text)}"]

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
        return [f"{target}.fill({self.value_for(target, (), 1)})"]

    @form("core", 2)
    def _host_operand(self):
        """A host array that changes after it was used."""
        target, host = self.target(), self.name("h")
        uses = ["{0}[...] = {1}", "{0}[...] += {1}", "{1} += {0}", "numpy.add({0}, {1}, out={0})"]
        return [
            f"{host} = data({self.random.randrange(99)}, {target.shape}, '{target.dtype}')",
            self.random.choice(uses).format(target, host),
            f"see({host})",
            f"{host}[...] = 1",
        ]

    @form("core", 3)
    def _read(self):
        variable = self.variable()
        require(min(size_of(variable.shape)))
        return [self.random.choice(_READS).format(variable)]

    @form("selection", 6)
    def _masked(self):
        target = self.target()
        mask = self.terms.mask(self.terms.broadcastable(target.shape))
        if self.chance(0.5):
            name, value = self.update_for(target, target.shape)
            return [f"np.{name}({target}, {value}, out={target}, where=as_it_is_now({mask}))"]
        value = castable(self.terms.operand(target.shape), target.dtype)
        return [f"np.copyto({target}, as_it_is_now({value}), 'unsafe', as_it_is_now({mask}))"]

    @form("reductions", 8)
    def _several_reductions(self):
        """Of one operand, which may be written to in between."""
        require(not self.terms.in_loop)
        shape, lines = self.shape(), []
        operand = self.terms.of(shape)
        operand = summable(operand, size_of(shape)) if self.chance(0.7) else operand
        axes = [self.terms.axis_of(shape)]
        require(min(size_of(shape)))
        lines.append(self.define(operand))
        operand = [*self.variables.values()][-1]
        for _ in range(self.random.randint(2, 3)):
            if self.chance(0.3):
                axes = sorted(
                    self.random.sample(range(len(shape)), self.random.randint(1, len(shape)))
                )
            result = retried(self.terms.reduced, operand, axes, self.chance(0.5))
            lines.append(self.define(result) if self.chance(0.5) else self.hold(result))
            if operand.writeable and operand.is_small and self.chance(0.3):
                lines.append(f"{operand}[{self.random.choice(['0', '...', '1:'])}] = 1")
        return lines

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
        if choice < 0.25:
            return [self.hold(f"{self.terms.of(target.shape, 1)}[{mask}]")]
        if choice < 0.5:
            source = castable(self.terms.of(target.shape, 1), target.dtype)
            return [f"{target}[{mask}] = {source}[{mask}]"]
        if choice < 0.75:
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

    @form("inexact", 4)
    def _transcendental(self):
        """Inexact results feed nothing that could turn a last bit into a large difference."""
        shape, name = self.shape(), self.random.choice(_TRANSCENDENTAL)
        text = f"np.{name}({self.float_value(shape)})"
        if self.chance(0.5):
            text += f" * {small(real_part(self.terms.operand(shape, 0)))}"
            text = f"({text}).astype('f4')"
        return [self.hold(text, "ulps=8")]

    @form("inexact", 2)
    def _complex_quotient(self):
        shape = self.shape()
        parts = [self.float_value(shape) for _ in range(2)]
        number = applied("({} + {} * 1j)", shape, *parts)
        text = self.random.choice(["{0} * {0}", "{0} / ({0} + 5)", "abs({0})", "np.exp({0})"])
        return [self.hold(text.format(number), "ulps=8, scale=1")]

    @form("inexact", 5)
    def _normalised(self):
        """Softmax and its kin, whose sums may round in any order."""
        shape, name = self.shape(), self.name("t")
        axis = len(shape) - 1 if shape and self.chance(0.7) else self.terms.axis_of(shape)
        require(min(size_of(shape)))
        along, ulps = f"({axis}, keepdims=True)", f"ulps={shape[axis] + 16}"
        lines = [f"{name} = {self.float_value(shape)}"]
        if self.chance(0.5):
            lines[0] += f"; {name} = np.exp({name} - {name}.max{along})"
            lines.append(self.hold(f"{name} / {name}.sum{along}", ulps))
        else:
            layer = f"({name} - {name}.mean{along}) / np.sqrt({name}.var{along} + 1)"
            texts = [layer, f"{name}.mean({axis})", f"({name} * {name}).sum({axis})"]
            lines += [self.hold(x, f"{ulps}, scale=8") for x in self.random.sample(texts, 2)]
        return lines + [f"{name}[...] = 0"] * self.chance(0.3) + [f"del {name}"] * self.chance(0.7)

    @form("loops", 7)
    def _loop(self):
        """The same statements with other numbers, which meet the plans that the first turn made."""
        require(not self.terms.in_loop)
        self.terms.in_loop = True
        body = [line for _ in range(self.random.randint(1, 3)) for line in self.draw()]
        self.terms.in_loop = False
        turns = self.random.choice([2, 3, 3, 4, 8 if len(body) < 3 else 2])
        return [line for turn in range(turns) for line in (f"turn = {turn}", *body)]

    @form("loops", 1)
    def _long_chain(self):
        """More operations, or more pending values, than the engine lets wait."""
        variable = self.variable()
        require(not variable.is_small and variable.kind != "b" and not self.terms.in_loop)
        other = cast(self.terms.operand(variable.shape, 0), variable.dtype)
        if self.is_large or self.chance(0.5):
            return [f"for k in range(60): {variable} = {other} - {variable} + k"]
        return [self.hold(f"[{variable} + k for k in range(70)][::23]")]

    @form("exports", 4)
    def _snapshot(self):
        texts = ["to_host({})", "through_dlpack({})", "copy.deepcopy({})"]
        variable = self.variable()
        require(variable.shape)
        if self.chance(0.7) or self.terms.in_loop:
            return [self.hold(self.random.choice(texts).format(variable))]
        if self.chance(0.5):
            return [self.define(variable.copied("pickle.loads(pickle.dumps({})).copy()"))]
        return [self.define(variable.viewed("np.from_dlpack({})", variable.shape))]

    @form("exports", 3)
    def _share(self):
        require(not self.terms.in_loop)
        target, name = self.filled_target(), self.name("p")
        self._shared.append(target._replace(text=name))
        self._last_reads.append(f"see(their_read({name}))")
        return [f"{name} = to_pyopencl({target})"]

    @form("exports", 8)
    def _use_shared(self):
        require(self._shared)
        theirs, choice = self.random.choice(self._shared), self.random.random()
        if choice < 0.2 and not self.terms.in_loop:
            return [self.define(theirs.viewed("from_pyopencl({})", theirs.shape))]
        if choice < 0.4:
            return [f"see(their_read({theirs}))"]
        values = f"data({self.random.randrange(99)}, {theirs.shape}, '{theirs.dtype}')"
        return [f"their_write({theirs}, {values})"]

    @form("fallbacks", 6)
    def _fallback(self):
        target, choice = self.target(), self.random.random()
        value = cast(self.terms.of(target.shape, 1), target.dtype)
        if choice < 0.3:
            return [f"on_host('copyto', {target}, as_it_is_now({value}))"]
        if choice < 0.5:
            return [f"on_host('add', {value}, {target}, out={target})"]
        if choice < 0.6:
            return [f"{target}[...] = {value}.astype(object)"]
        if choice < 0.7:
            return [self.hold(f"np.add({value}, numpy.ma.array(to_host({target}))).data")]
        require(not self.terms.in_loop)
        return [self.define(target.viewed("on_host('flip', {})", target.shape))]

    @form("errors", 8)
    def _mistake(self):
        target = self.filled_target()
        value = cast(self.terms.of(target.shape, 1), target.dtype)
        text = self.random.choice(_MISTAKES).format(t=target, e=value, n=target.shape[0])
        return [f"{text}  # may raise"]


def retried(function, *arguments):
    while True:
        try:
            return function(*arguments)
        except Unsuitable:
            continue
