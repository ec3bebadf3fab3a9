"""A program in small steps, for tests that make it fail at every possible point."""

import numpy

import clarray

SIZE = 600

# Between them: pending values, dropped buffers, extra outputs, whole, partial, overlapping and
# single-element writes, a reduction, a hand-written kernel and transfers both ways.
STEPS = [
    compile(step, step, "exec")
    for step in """
a = np.asarray(numpy.arange(SIZE) % 17)
b = np.asarray(numpy.arange(SIZE) % 5)
few = np.asarray(numpy.arange(4 * SIZE))[:7] * 2
t = a * b + a
u = t * t + b
a += u
b[1:] = b[:-1] + t[1:]
c = a * 3
t += b
a[5] = 40
a[6] = 41
b[2:9] += few
total = (c + t).sum()
c = np.cumsum(c)
u[...] = a[::-1]
a[3:] = 1
""".strip().splitlines()
]


def run_steps(steps, np, arrays=None):
    arrays = dict(arrays or {})
    for step in steps:
        run_step(step, np, arrays)
    return arrays


def run_step(step, np, arrays):
    exec(step, {"np": np, "numpy": numpy, "SIZE": SIZE}, arrays)


def values(arrays):
    return {name: array.tolist() for name, array in arrays.items()}


# What NumPy has before each step, and after the last.
STATES = [values(run_steps(STEPS[:count], numpy)) for count in range(len(STEPS) + 1)]


def check_failure_of_step(number, failing, error):
    """Run one step inside `failing`. It must happen whole or not at all, and spoil no other.

    Returns whether it raised `error`.
    """
    arrays, failed = run_steps(STEPS[:number], clarray), False
    try:
        with failing:
            run_step(STEPS[number], clarray, arrays)
    except error:
        failed = True
    # Only the step's own target is looked at now, so that all else stays pending.
    name = next(name for name, value in STATES[number + 1].items() if _is_new(number, name, value))
    if name not in arrays or arrays[name].tolist() == STATES[number].get(name):
        assert failed
        run_step(STEPS[number], clarray, arrays)
    assert values(run_steps(STEPS[number + 1 :], clarray, arrays)) == STATES[-1]
    return failed


def _is_new(number, name, value):
    return STATES[number].get(name) != value
