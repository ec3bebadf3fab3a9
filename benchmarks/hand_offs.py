"""What the rewriting for hand-offs adds to loops. Run it with `clarray run`."""

import timeit

from clarray._run.loading import compile_rewritten

LOOPS = """
import numpy as np

class Particle:
    x, v = 0.0, 1.0

    def move(self, dt):
        self.x += self.v * dt
        return self.x

def array_methods(a=np.ones(8), b=np.ones(8)):
    for _ in range(10_000):
        a.dot(b), a.sum(), a.copy()

def functions(a=np.ones(8), b=np.ones(8)):
    for _ in range(10_000):
        np.add(a, b), np.sqrt(a)

def chain(a=np.ones(8), b=np.ones(8), shape=(2, 4)):
    for _ in range(10_000):
        (a + b).reshape(shape).sum()

def elements(x=np.ones(10_000), y=np.ones(10_000)):
    for i in range(1, 10_000):
        x[i] = x[i - 1] * 0.5 + y[i]

def elements_of_lists(x=[1.0] * 10_000, y=[1.0] * 10_000):
    for i in range(1, 10_000):
        x[i] = x[i - 1] * 0.5 + y[i]

def own_method(particle=Particle(), dt=0.1):
    for _ in range(10_000):
        particle.move(dt)
"""
NAMES = ["array_methods", "functions", "chain", "elements", "elements_of_lists", "own_method"]


def main() -> None:
    plain, rewritten = {"__name__": "__main__"}, {"__name__": "__main__"}
    exec(compile(LOOPS, "<loops>", "exec"), plain)
    exec(compile_rewritten(LOOPS, "<loops>"), rewritten)
    for name in NAMES:
        # In turns, so that both meet the same load.
        times = [[timeit.timeit(x[name], number=1) for x in (plain, rewritten)] for _ in range(60)]
        before, after = (min(column) * 1e5 for column in zip(*times, strict=True))
        print(f"{name:18}{before:6.0f} ns{after:6.0f} ns  {after / before - 1:+.0%}")


if __name__ == "__main__":
    main()
