"""Random statements that leave the device: reads, exports, fallbacks and errors."""

from .expressions import form
from .extents import size_of
from .scope import Scope
from .terms import cast, require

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


class HandOffs(Scope):
    @form("core", 1)
    def _branch(self):
        """The host waits for one element, while other values stay pending."""
        target = self.target()
        return [f"if {self.terms.mask((), 1)}: {target}[...] = {target}[::-1].copy()"]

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
        self.shared.append(target._replace(text=name))
        self.last_reads.append(f"see(their_read({name}))")
        return [f"{name} = to_pyopencl({target})"]

    @form("exports", 8)
    def _use_shared(self):
        require(self.shared)
        theirs, choice = self.random.choice(self.shared), self.random.random()
        if choice < 0.2 and not self.terms.in_loop:
            return [self.define(theirs.viewed("from_pyopencl({})", theirs.shape))]
        if choice < 0.4:
            return [f"see(their_read({theirs}))"]
        values = f"data({self.random.randrange(99)}, {theirs.shape}, '{theirs.dtype}')"
        return [f"their_write({theirs}, {values})"]

    @form("loans", 4)
    def _lend(self):
        require(not self.terms.in_loop)
        target, name = self.filled_target(), self.name("l")
        self.loans.append(target._replace(text=name))
        # A slice outlives the view that it was cut from.
        return [f"{name} = lend({target}){self.random.choice(['', '[::-1][::-1]'])}"]

    @form("loans", 10)
    def _use_loan(self):
        require(self.loans)
        loan, choice = self.random.choice(self.loans), self.random.random()
        if choice < 0.3 and not self.terms.in_loop:
            self.loans.remove(loan)
            return [f"see({loan})", f"del {loan}"]
        if choice < 0.6:
            return [f"see({loan})"]
        return [f"{loan}[...] = data({self.random.randrange(99)}, {loan.shape}, '{loan.dtype}')"]

    @form("fallbacks", 6)
    def _fallback(self):
        target, choice = self.target(), self.random.random()
        value = cast(self.terms.of(target.shape, 1), target.dtype)
        if choice < 0.3:
            return [f"on_host('copyto', {target}, {value})"]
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
