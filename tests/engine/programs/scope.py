"""The variables of a program that is being written.

A name keeps its shape and dtype, so any line can be left out or repeated.
"""

import itertools

from .expressions import Expressions, Forms
from .extents import ONE, fixed, part_of, size_of
from .terms import require


class Scope(Forms):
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
        self.last_reads = []
        self.loans = []
        self.shared = []  # the arrays that pyopencl has been given

    def name(self, prefix):
        return f"{prefix}{next(self._numbers)}"

    def define(self, term):
        if self.is_large and ".reshape" in term.text:
            term = term.copied()
        name = self.name("x")
        # Without axes it may be a scalar.
        self.variables[name] = term._replace(
            text=name, writeable=term.writeable and bool(term.shape)
        )
        return f"{name} = {term}"

    def hold(self, text, tolerance=""):
        """A result that nothing uses, and that is read at the end."""
        name = self.name("r")
        self.last_reads.append(f"see({name}{tolerance and ', '}{tolerance})")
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

    def newest(self):
        return next(reversed(self.variables.values()))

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
