"""Random expressions of a given shape, over the variables that a program has so far."""

import numpy

from .extents import ONE, each, fixed, index_in, size_of, slice_in
from .terms import (
    Term,
    Unsuitable,
    Weak,
    applied,
    cast,
    require,
    small,
    summable,
    without_signed_zero,
)
from .vocabulary import NUMBERS

_ARITHMETIC = ["({} + {})", "({} - {})", "({} * {})"]
_COMPARISONS = [f"({{}} {symbol} {{}})" for symbol in ("<", "<=", ">", ">=", "==", "!=")]
_EXTREMES = [f"np.{name}({{}}, {{}})" for name in ("maximum", "minimum", "fmax", "fmin")]
_BINARY = [
    *_ARITHMETIC * 8,
    *["({} / {})"] * 3,
    *_COMPARISONS,
    *_EXTREMES,
    *[f"({{}} {symbol} {{}})" for symbol in ("&", "|", "^", "^", "<<", ">>")],
    *["np.logical_xor({}, {})", "numpy.add({}, {})", "np.subtract({}, {}, order='F')"],
]
_UNARY = [
    *["(-{})", "(+{})", "(~{})", "abs({})", "np.sqrt(abs({}))", "np.square({})", "np.sign({})"],
    *["np.floor({})", "np.ceil({})", "np.rint({})", "np.trunc({})", "np.conj({})"],
    *["np.isfinite({})", "np.logical_not({})", "{}.copy()", "{}.copy('F')"],
]
# Each of these has a generic kernel of its own for each dtype.
_COSTLY_BINARY = [
    "({} // {})",
    "({} % {})",
    "np.fmod({}, {})",
    "np.gcd({}, {})",
    "divmod({}, {})[1]",
]
_COSTLY_UNARY = ["({} ** 2)", "np.modf({})[0]", "np.nan_to_num({})", "np.bitwise_count({})"]
_INEXACT_ON_COMPLEX = ("({} / {})", "abs({})", "np.sqrt(abs({}))", "np.sign({})")
_PRODUCTS = ("({} * {})", "np.square({})", "({} ** 2)")
_REDUCTIONS = [
    *["{}.sum(%s)", "{}.max(%s)"] * 4,
    *["{}.min(%s)", "{}.any(%s)", "{}.all(%s)", "{}.prod(%s)", "{}.argmax(%s)", "{}.argmin(%s)"],
    *["np.bitwise_xor.reduce({}, %s)", "np.count_nonzero({}, %s)"],
]
_SCANS = ["np.cumsum({}, %d)", "np.maximum.accumulate({}, %d)"]


def form(feature, weight):
    """Marks a method as one way to make an expression or a statement."""

    def mark(method):
        method.feature, method.weight = feature, weight
        return method

    return mark


class Forms:
    """Draws among the marked methods of a subclass whose feature is switched on."""

    def __init__(self, random, features):
        self.random = random
        members = [x for kind in type(self).__mro__ for x in vars(kind).values()]
        marked = [x for x in members if getattr(x, "feature", None) in features]
        self._forms = [method for method in marked for _ in range(method.weight)]

    def chance(self, probability):
        return self.random.random() < probability

    def draw(self, *arguments):
        while True:
            try:
                return self.random.choice(self._forms)(self, *arguments)
            except Unsuitable:
                continue


def replaced(shape, axis, *extents):
    return (*shape[:axis], *extents, *shape[axis + 1 :])


def key(axis, index):
    return "[" + ":, " * axis + f"{index}]"


class Expressions(Forms):
    def __init__(self, random, features, dtypes, extents, most_elements):
        super().__init__(random, features)
        self.dtypes = [numpy.dtype(dtype) for dtype in dtypes]
        self.extents = extents
        self.most_elements = most_elements
        self.variables = {}
        self.in_loop = False
        self.last_target = None

    def of(self, shape, depth=2):
        require(max(size_of(shape)) <= self.most_elements)
        return self.draw(shape, depth - 1) if depth > 0 else self.leaf(shape)

    def dtype(self):
        return self.random.choice(self.dtypes)

    def entry(self, table):
        """One of the program's numbers, which changes from turn to turn of a loop."""
        position = self.random.randrange(NUMBERS // 2)
        return f"{table}[{position}{' + turn' * self.in_loop}]"

    def number(self, dtype, same_kind=False):
        """A Python number that an array of `dtype` accepts."""
        whole = Weak(self.entry("wholes" if dtype.kind in "ifc" else "counts"), int)
        real, imaginary = Weak(self.entry("reals"), float), Weak(self.entry("complexes"), complex)
        truth = Weak(f"({self.entry('wholes')} > 0)", bool)
        if not same_kind and self.chance(0.15):
            return self.random.choice([real, real, truth, whole])
        choices = {"b": [truth], "f": [real, real, whole], "c": [imaginary, real, whole]}
        return self.random.choice(choices.get(dtype.kind, [whole]))

    def broadcastable(self, shape):
        """A shape that broadcasts to `shape`."""
        if self.chance(0.65):
            return shape
        shape = tuple([ONE if self.chance(0.4) else extent for extent in shape])
        return shape[self.random.randint(0, len(shape)) :] if self.chance(0.5) else shape

    def operand(self, shape, depth=1):
        return self.of(self.broadcastable(shape), depth)

    def mask(self, shape, depth=0):
        term = self.of(shape, depth)
        if term.kind == "b":
            return term
        other = self.number(term.dtype) if self.chance(0.6) else self.operand(shape, 0)
        return self.exactly(self.random.choice(_COMPARISONS[:4]), shape, term, other)

    def indices(self, shape, extent):
        """The text of positions on an axis, with repeats: host data, or a pending value."""
        require(min(extent))
        host = f"positions({self.random.randrange(99)}, {shape}, {extent})"
        if self.chance(0.4):
            return self.random.choice([host, f"np.asarray({host})", f"{host}.astype('i4')"])
        if self.chance(0.2) and all(map(min, shape)):
            return f"{host}.tolist()"
        source = cast(self.of(shape, 0), numpy.dtype("i8"))
        # C order, in which NumPy is sure to let the last of equal positions win.
        return f"np.minimum({source} & 15, {extent - 1}, order='C')"

    def data(self, shape, dtype):
        order = self.random.choice(["", "", ", order='F'"])
        text = f"np.array(data({self.random.randrange(99)}, {shape}, '{dtype}'){order})"
        return Term(text, shape, dtype)

    def fitted(self, variable, shape):
        """A view of `variable` that has `shape`, or None."""
        if variable.shape == shape and self.chance(0.7):
            return variable
        if not variable.shape:
            return None
        free, taken = list(range(len(variable.shape))), []
        if self.chance(0.25):
            self.random.shuffle(free)
        for length in shape:
            axis = next((k for k in free if length.fits_in(variable.shape[k])), None)
            if axis is not None and (length != ONE or len(free) >= len(shape) - len(taken)):
                free.remove(axis)
                taken.append(axis)
            elif length == ONE:
                taken.append(None)
            else:
                return None
        if not all(min(variable.shape[axis]) for axis in free):
            return None
        order = [axis for axis in taken if axis is not None]
        parts = [
            "None" if axis is None else slice_in(self.random, variable.shape[axis], length)
            for axis, length in zip(taken, shape, strict=True)
        ]
        places = [str(index_in(self.random, variable.shape[axis])) for axis in free]
        if not shape and self.chance(0.3):
            parts = ["..."]
        if free + order == sorted(free + order):
            return variable.viewed(f"{{}}[{', '.join(places + parts)}]", shape)
        turned = ".T" if len(variable.shape) == 2 else f".transpose{(*free, *order)}"
        return variable.viewed(f"{{}}{turned}[{', '.join(places + parts)}]", shape)

    def leaf(self, shape):
        variables = list(self.variables.values())
        self.random.shuffle(variables)
        if self.last_target in variables and self.chance(0.3):
            variables.insert(0, self.last_target)  # so that a write's source often overlaps it
        for variable in variables:
            if view := self.fitted(variable, shape):
                return view
        if len(shape) > 1 and self.chance(0.6):
            view = self.leaf(shape[1:]).viewed(f"np.broadcast_to({{}}, {shape})", shape)
            return view._replace(writeable=False)
        return self.data(shape, self.dtype())

    def exactly(self, text, shape, *operands):
        """`applied`, with the guards that the form needs for these dtypes."""
        require(shape or "**" not in text)  # NumPy squares a scalar with pow()
        result = applied(text, shape, *operands)
        if any(x.dtype in ("c8", "c16") for x in operands):
            require(text not in _INEXACT_ON_COMPLEX)
            if not shape and text in _COMPARISONS[:4]:
                # NumPy's scalars order a complex NaN in another way than its ufuncs.
                name = ["less", "less_equal", "greater", "greater_equal"][_COMPARISONS.index(text)]
                return applied(f"np.{name}({{}}, {{}})", shape, *operands)
        if result.kind == "c" and text in _PRODUCTS:
            whole = Weak(self.entry("wholes"), int)
            operands = [whole if isinstance(x, Weak) else small(x) for x in operands]
            result = applied(text, shape, *operands)
        return without_signed_zero(result) if text in _EXTREMES else result

    def pair(self, shape, depth):
        """Two operands that together have `shape`."""
        if len(shape) > 1 and self.chance(0.1):
            shapes = replaced(shape, len(shape) - 1, ONE), shape[-1:]
            return [self.of(part, depth) for part in shapes]
        first = self.of(shape, depth)
        second = self.number(first.dtype) if self.chance(0.3) else self.operand(shape, depth)
        if self.chance(0.04):
            dtype = self.dtype()
            second = Term(f"numpy.{dtype}({self.number(dtype, same_kind=True)})", (), dtype)
        return [first, second] if self.chance(0.7) else [second, first]

    def reduced(self, term, axes, keepdims):
        """An exact reduction of `term`."""
        count = size_of([term.shape[axis] for axis in axes])
        require(min(count))
        kept = [ONE if axis in axes else extent for axis, extent in enumerate(term.shape)]
        shape = kept if keepdims else [x for axis, x in enumerate(kept) if axis not in axes]
        text = self.random.choice(_REDUCTIONS)
        is_whole = len(axes) == len(term.shape)
        require(len(axes) == 1 or is_whole or "arg" not in text)
        if "sum" in text:
            term = summable(term, count)
        elif "prod" in text:
            require(term.kind in "biu")
        elif term.kind == "c":
            term = small(term)  # of several complex NaNs, any may come out
        axis = None if is_whole else axes[0] if len(axes) == 1 else tuple(axes)
        options = f"axis={axis}" + ", keepdims=True" * keepdims
        dtype = applied(text % "axis=0", (), term).dtype
        if text in _REDUCTIONS[:2] and self.chance(0.15):
            start = self.entry("counts") if term.kind != "b" else "False"
            options += f", initial={start}, where={self.mask(self.broadcastable(term.shape))}"
        result = Term((text % options).format(term), tuple(shape), dtype)
        return result if "sum" in text else without_signed_zero(result)

    def axis_of(self, shape):
        require(shape)
        return self.random.randrange(len(shape))

    @form("core", 10)
    def _leaf(self, shape, depth):
        return self.leaf(shape)

    @form("core", 30)
    def _binary(self, shape, depth):
        return self.exactly(self.random.choice(_BINARY), shape, *self.pair(shape, depth))

    @form("core", 6)
    def _unary(self, shape, depth):
        return self.exactly(self.random.choice(_UNARY), shape, self.of(shape, depth))

    @form("core", 4)
    def _cast(self, shape, depth):
        return cast(self.of(shape, depth), self.dtype())

    @form("core", 4)
    def _transposed(self, shape, depth):
        require(len(shape) > 1)
        axes = self.random.sample(range(len(shape)), len(shape))
        source = self.of(tuple([shape[axes.index(k)] for k in range(len(shape))]), depth + 1)
        return source.viewed(f"{{}}.transpose{tuple(axes)}", shape)

    @form("core", 4)
    def _sliced(self, shape, depth):
        """A view of a value that is still pending."""
        larger = [x + self.random.choice([0, 0, 1, 2]) for x in shape]
        if len(shape) < 2 and self.chance(0.5):
            larger.insert(self.random.randint(0, len(shape)), self.random.choice(self.extents))
        view = self.fitted(self.of(tuple(larger), max(depth, 1)), shape)
        require(view)
        return view

    @form("core", 2)
    def _reshaped(self, shape, depth):
        require(len(shape) > 1)
        return self.of(shape[::-1], depth).viewed(f"{{}}.reshape({shape})", shape)

    @form("core", 1)
    def _restrided(self, shape, depth):
        """Views whose strides no slice gives."""
        require(len(shape) in (1, 2) and all(map(min, shape)))
        if len(shape) == 1:
            view = self.of((shape[0], shape[0] + 1), depth).viewed("{}.diagonal(1)", shape)
        else:
            windows = f"np.lib.stride_tricks.sliding_window_view({{}}, {shape[1]})"
            view = self.of((shape[0] + shape[1] - 1,), depth).viewed(windows, shape)
        return view._replace(writeable=False)

    @form("core", 1)
    def _part_of_complex(self, shape, depth):
        term = self.of(shape, depth)
        require(term.kind == "c")
        part = applied(self.random.choice(["{}.real", "{}.imag"]), shape, term)
        return term._replace(text=part.text, dtype=part.dtype)

    @form("core", 2)
    def _created(self, shape, depth):
        dtype = self.dtype()
        texts = [
            f"np.zeros({shape}, '{dtype}')",
            f"np.full({shape}, {self.number(dtype, same_kind=True)}, '{dtype}')",
            f"np.arange({size_of(shape)}).reshape({shape}).astype('{dtype}')",
        ]
        return Term(self.random.choice(texts), shape, dtype)

    @form("selection", 6)
    def _where(self, shape, depth):
        mask = self.mask(self.broadcastable(shape))
        return applied("np.where({}, {}, {})", shape, mask, *self.pair(shape, depth))

    @form("selection", 1)
    def _clipped(self, shape, depth):
        term = self.of(shape, depth)
        require(term.kind != "c")
        bounds = Weak(self.entry("wholes"), int), Weak(self.entry("counts"), int)
        return without_signed_zero(applied("np.clip({}, {}, {})", shape, term, *bounds))

    @form("costly", 6)
    def _costly(self, shape, depth):
        if self.chance(0.3):
            return self.exactly(self.random.choice(_COSTLY_UNARY), shape, self.of(shape, depth))
        return self.exactly(self.random.choice(_COSTLY_BINARY), shape, *self.pair(shape, depth))

    @form("reductions", 8)
    def _reduction(self, shape, depth):
        extents = [*self.extents, fixed(self.random.randint(2, 4))]
        if ONE in shape:
            axes = [axis for axis, extent in enumerate(shape) if extent == ONE]
            source = [self.random.choice(extents) if x == ONE else x for x in shape]
            return self.reduced(self.of(tuple(source), depth + 1), axes, True)
        require(len(shape) < 3)
        rank = len(shape) + (1 if shape and self.chance(0.85) else 2)
        axes, rest = sorted(self.random.sample(range(rank), rank - len(shape))), iter(shape)
        source = [self.random.choice(extents) if k in axes else next(rest) for k in range(rank)]
        return self.reduced(self.of(tuple(source), depth + self.chance(0.5)), axes, False)

    @form("reductions", 3)
    def _against_own_reduction(self, shape, depth):
        """As in `x - x.max(1, keepdims=True)`."""
        term = self.of(shape, depth)
        axis = len(shape) - 1 if shape and self.chance(0.6) else self.axis_of(shape)
        text = self.random.choice([*_ARITHMETIC, "({} / {})", "({} == {})"])
        return self.exactly(text, shape, term, self.reduced(term, [axis], True))

    @form("indexing", 5)
    def _taken(self, shape, depth):
        axis, extent = self.axis_of(shape), self.random.choice(self.extents)
        source = self.of(replaced(shape, axis, extent), depth)
        if self.chance(0.2):
            where = f"np.asarray({self.indices(shape, extent)})"
            return source.copied(f"np.take_along_axis({{}}, {where}, {axis})", shape)
        where = self.indices((shape[axis],), extent)
        mode = self.random.choice(["raise", "wrap", "clip"])
        texts = ["{}" + key(axis, where)] * 3 + [f"{{}}.take({where}, {axis}, mode='{mode}')"]
        return source.copied(self.random.choice(texts), shape)

    @form("indexing", 2)
    def _picked(self, shape, depth):
        """Two index arrays that broadcast together."""
        require(shape)
        rows, columns = self.random.choices(self.extents, k=2)
        where = f"{self.indices(shape, rows)}, {self.indices(self.broadcastable(shape), columns)}"
        return self.of((rows, columns), depth).copied(f"{{}}[{where}]", shape)

    @form("joining", 4)
    def _rolled(self, shape, depth):
        axis, shift = self.axis_of(shape), self.entry("wholes")
        how = self.random.choice([f"{shift}, {axis}"] * 3 + [shift, f"(1, {shift}), (0, -1)"])
        return self.of(shape, depth).copied(f"np.roll({{}}, {how})")

    @form("joining", 1)
    def _flipped(self, shape, depth):
        axis = self.random.choice([self.axis_of(shape), None])
        return self.of(shape, depth).viewed(f"np.flip({{}}, {axis})", shape)

    @form("joining", 2)
    def _padded(self, shape, depth):
        require(shape and min(map(min, shape)) > 3)
        widths = [(self.random.randrange(2), self.random.randrange(2)) for _ in shape]
        inner = tuple([extent - sum(pair) for extent, pair in zip(shape, widths, strict=True)])
        mode = self.random.choice(["constant", "edge", "wrap", "reflect", "symmetric"])
        return self.of(inner, depth).copied(f"np.pad({{}}, {widths}, '{mode}')", shape)

    @form("joining", 3)
    def _concatenated(self, shape, depth):
        axis = self.axis_of(shape)
        require(min(shape[axis]) > 1)
        first = self.random.choice([ONE, shape[axis] - 1, each(int.__floordiv__, shape[axis], 2)])
        parts = [self.of(replaced(shape, axis, x), depth) for x in (first, shape[axis] - first)]
        dtype = numpy.result_type(*[part.dtype for part in parts])
        return Term("np.concatenate([{}, {}], {})".format(*parts, axis), shape, dtype)

    @form("joining", 1)
    def _differenced(self, shape, depth):
        axis = self.axis_of(shape)
        source = self.of(replaced(shape, axis, shape[axis] + 1), depth)
        return source.copied(f"np.diff({{}}, axis={axis})", shape)

    @form("ordering", 3)
    def _scanned(self, shape, depth):
        axis, text = self.axis_of(shape), self.random.choice(_SCANS)
        term = self.of(shape, depth)
        require(term.kind != "c" or "sum" in text)
        term = summable(term, shape[axis]) if "sum" in text else term
        result = applied(text % 0, shape, term)._replace(text=(text % axis).format(term))
        return result if "sum" in text else without_signed_zero(result)

    @form("ordering", 2)
    def _sorted(self, shape, depth):
        how, term = f"{self.axis_of(shape)}, kind='stable'", self.of(shape, depth)
        if self.chance(0.3):
            return Term(f"np.argsort({term}, {how})", shape, numpy.dtype("i8"))
        return term.copied(f"np.sort({{}}, {how})")

    @form("products", 3)
    def _matrix_product(self, shape, depth):
        require(len(shape) in (1, 2))
        inner, dtype = self.random.choice(self.extents), self.dtype()
        require(dtype != "f2")  # the sums would not fit
        shapes = (shape[0], inner), (inner, *shape[1:])
        factors = [summable(cast(self.of(part, depth), dtype), inner) for part in shapes]
        return without_signed_zero(Term("({} @ {})".format(*factors), shape, dtype))
