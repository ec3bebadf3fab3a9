"""A seeded generator of whole programs: views, overlapping writes and results that nobody reads.

A program that read each result at once would never leave work pending, and find no fault of the
engine. Each statement runs on NumPy first, so that the next can be made to fit the shapes.
"""

import contextlib
import random

import numpy

import clarray
from clarray._array.convert import HostData
from clarray._array.gateway import call_numpy

_BINARY = ["{} + {}", "{} - {}", "{} * {}", "np.maximum({}, {})", "np.where({0} > {1}, {0}, 3)"]


# Statements with other kernels. `t` is a view to write to, `e` an expression of its shape,
# `i` indices for its first axis with repeats, and `x` a variable.
_OTHERS = [
    "{t}[{i}] = ({e})[:1]",
    "{t}[{i}, ::-1] += 3",
    "{t}[({e}) > 4] = -2",
    "{t}[({e}) > 4] *= 2",
    "{t} = ({e})[{i}][:1]",
    "{x} = {x} + {x}[np.abs({x}[:, 0]).astype('u1') % len({x})]",
    "{t}.sort(axis=0)",
    "{t}.fill(({e}).min())",
    "np.maximum.accumulate({e}, axis=1, out={t})",
    "np.maximum.at({t}, {i}, 6)",
    "np.put({t}, [0, -1], [7, 8])",
    "np.copyto({t}, ({e}).copy(), where=({e}) < 3)",
    "np.negative({e}, out={t}, where={t} > 2)",
    "np.fill_diagonal({t}, 5)",
    "{t} = np.roll({e}, 2, axis=1)",
    "{x} = np.concatenate([{x}[1:], {x}[:1]])",
    "{t} = (({e}) > 3).astype('f4') * 2",
    "{x} = np.array(numpy.asarray({x}))",
    "numpy.subtract({t}, numpy.asarray({e}), out={t})",
    "on_host('copyto', {t}, ({e}).copy())",
    "with suppress(IndexError): {t}[np.array([0, 99]) + 0] = ({e})[0]",
    "with suppress(ValueError): {t} += np.ones((99, 1), bool)",
]


def _namespace(np, on_host):
    return {"np": np, "numpy": numpy, "suppress": contextlib.suppress, "on_host": on_host}


def _through_gateway(name, *args):
    return call_numpy(name, getattr(numpy, name), args, {}, HostData)


class Program:
    def __init__(self, seed, dtype="i8", side=6, others=0.0):
        """`others` is the share of statements that come from `_OTHERS`."""
        self.others = others
        self.random = random.Random(seed)
        self.dtype = dtype
        self.lines = []
        self.expected = _namespace(numpy, lambda name, *args: getattr(numpy, name)(*args))
        self.got = _namespace(clarray, _through_gateway)
        self.names = [f"x{k}" for k in range(5)]
        for k, name in enumerate(self.names):
            ramp = f"(np.arange({side * side}) * {2 * k + 3} % 17).astype('{dtype}')"
            self.run(f"{name} = {ramp}.reshape({side}, {side}){'.T' * (k % 2)}.copy('K')")

    def run(self, line):
        self.lines.append(line)
        with numpy.errstate(all="ignore"):
            exec(line, self.expected)
        exec(line, self.got)

    def shape_of(self, expression):
        return eval(expression, self.expected).shape

    def slice_of(self, extent, length):
        steps = [step for step in (1, 1, 1, -1, 2, -2) if abs(step) * (length - 1) < extent]
        step = self.random.choice(steps)
        span = abs(step) * (length - 1)
        low = self.random.randrange(extent - span)
        return (
            f"{low}:{low + span + 1}:{step}"
            if step > 0
            else f"{low + span}:{low - 1 if low else ''}:{step}"
        )

    def view(self, shape):
        """An expression for a view of some variable that broadcasts to `shape`."""
        base = self.random.choice(self.names) + self.random.choice(["", "", ".T"])
        extents = self.shape_of(base)
        if extents == shape and self.random.random() < 0.6:
            return base
        lengths = [
            wanted if wanted <= extent and self.random.random() < 0.9 else 1
            for wanted, extent in zip(shape, extents, strict=True)
        ]
        return f"{base}[{', '.join(map(self.slice_of, extents, lengths))}]"

    def expression(self, shape, depth=2):
        choice = self.random.random()
        if not depth or choice < 0.25:
            return self.view(shape)
        first = self.expression(shape, depth - 1)
        if choice < 0.35:
            return f"({first} * {self.random.randrange(-3, 4)})"
        if choice < 0.42:
            return f"{first}.max(axis={self.random.randrange(2)}, keepdims=True)"
        if choice < 0.5:
            return f"{self.expression(shape[::-1], depth - 1)}.T"
        if choice < 0.55:
            return f"{first}[::-1]"
        return f"({self.random.choice(_BINARY).format(first, self.expression(shape, depth - 1))})"

    def step(self):
        name, choice = self.random.choice(self.names), self.random.random()
        whole = self.shape_of(name)
        part = tuple(self.random.randint(max(1, n - 2), n) for n in whole)
        target, shape = f"{name}[{', '.join(map(self.slice_of, whole, part))}]", part
        if self.random.random() < 0.4:
            target, shape = f"{name}[...]", whole
        if self.others and self.random.random() < self.others:
            indices = [self.random.randrange(-shape[0], shape[0]) for _ in range(3)]
            full = f"np.broadcast_to({self.expression(shape)}, {shape})"
            self.run(self.random.choice(_OTHERS).format(t=target, e=full, i=indices, x=name))
        elif choice < 0.3:
            other = self.random.choice(self.names)
            self.run(f"{name} = {other} + {self.expression(self.shape_of(other))}")
        elif choice < 0.4:
            self.run(f"{self.random.choice(self.names)} = {target}{self.random.choice(['', '.T'])}")
        elif choice < 0.45:
            self.run(f"{name} = {name}.reshape({whole[::-1]})")
        elif choice < 0.6:
            self.run(f"{target} = {self.expression(shape)}")
        elif choice < 0.8:
            self.run(f"{target} {self.random.choice('+-*')}= {self.expression(shape)}")
        elif choice < 0.87:
            self.run(f"np.subtract({self.view(shape)}, {self.expression(shape)}, out={target})")
        elif choice < 0.94:
            self.run(f"{name}[{self.random.randrange(whole[0])}, -1] = {self.view(shape)}[0, 0]")
        else:
            self.compare(name)

    def compare(self, name):
        message = "\n".join([*self.lines, f"# {name} differs"])
        got = numpy.asarray(self.got[name])
        numpy.testing.assert_array_equal(got, self.expected[name], message, strict=True)


def check_program(seed, steps, **options):
    program = Program(seed, **options)
    for _ in range(steps):
        program.step()
    for name in program.random.sample(program.names, len(program.names)):
        program.compare(name)
