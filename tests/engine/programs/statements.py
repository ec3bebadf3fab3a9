"""The text of a random program, and its statements that make, name and drop values."""

import numpy

from .expressions import form
from .extents import size_of
from .hand_offs import HandOffs
from .terms import Term, Unsuitable, applied, cast, clamped, real_part, require, small, summable
from .writes import Writes

FEATURES = (
    *("selection", "costly", "reductions", "indexing", "joining", "ordering", "products"),
    *("inexact", "loops", "exports", "loans", "fallbacks", "errors"),
)
_MOST_VARIABLES = 7
_TRANSCENDENTAL = ["exp", "tanh", "sin", "cos", "arctan", "log1p", "expm1", "cbrt"]


class Statements(Writes, HandOffs):
    def program(self, length):
        rows, columns = self.terms.extents
        shapes = [(rows, columns), (rows, columns), (columns, rows), self.shape()]
        lines = [self.define(self.terms.data(shape, self.terms.dtype())) for shape in shapes]
        for _ in range(length):
            lines += self.draw()
            while len(self.variables) > _MOST_VARIABLES:
                lines += self._drop()
        reads = [f"see({name})" for name in self.variables] + self.last_reads
        self.random.shuffle(reads)
        return lines + reads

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

    @form("core", 1)
    def _reinterpret(self):
        """A pending value, and its bytes as narrower integers."""
        shape, dtype = self.shape(), self.terms.dtype()
        require(shape and dtype.kind in "iu" and dtype.itemsize > 1 and not self.terms.in_loop)
        line = self.define(cast(self.terms.of(shape, 1), dtype).copied("{}.copy('C')"))
        narrow = numpy.dtype(f"{dtype.kind}{dtype.itemsize // 2}")
        text = f"{self.newest()}.view('{narrow}')"
        return [line, self.define(Term(text, (*shape[:-1], shape[-1] * 2), narrow))]

    @form("core", 1)
    def _swap(self):
        first, second = self.variable(), self.variable()
        require(first != second and first[1:] == second[1:])
        return [f"{first}, {second} = {second}, {first}"]

    @form("core", 3)
    def _drop(self):
        require(len(self.variables) > 3 and not self.terms.in_loop)
        return [f"del {self.variables.pop(self.variable().text)}"]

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
        operand = self.newest()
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

    @form("reductions", 6)
    def _along_rows(self):
        """Softmax's pattern in exact operations, with any other statement between its steps."""
        require(not self.terms.in_loop)
        shape = tuple(self.random.sample(self.terms.extents, 2))
        lines = [self.define(self.terms.of(shape, 1))]
        rows = self.newest()
        for _ in range(self.random.randint(1, 3)):
            lines.append(self.define(retried(self.terms.reduced, rows, [1], True)))
            total = self.newest()
            if self.chance(0.3):
                lines += self.draw()
            if rows.text not in self.variables or total.text not in self.variables:
                break
            text = "({} + {})" if "b" in rows.kind + total.kind else "({} - {})"
            lines.append(self.define(applied(text, shape, rows, total)))
            for name in self.random.sample([rows.text, total.text], self.random.randint(0, 2)):
                lines.append(f"del {self.variables.pop(name)}")
            rows = self.newest()
        return lines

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


def retried(function, *arguments):
    while True:
        try:
            return function(*arguments)
        except Unsuitable:
            continue
