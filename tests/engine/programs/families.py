"""From a seed to programs that share a structure, and differ in sizes, data and numbers.

A build costs as much as twenty programs. So most structures run a few times on the generic kernels,
each time in another configuration, and the few that get kernels of their own run many times.
"""

from random import Random
from typing import NamedTuple

from tests.support import DTYPES, held

from .comparison import Program
from .configuration import Configuration
from .extents import SIZES, Extent, at_size
from .statements import FEATURES, Statements

# How many statements are drawn for each kind of family.
KINDS = {"generic": 12, "fused": 7, "large": 6}
_LARGE_EVERY = 1499


class Mix(NamedTuple):
    """One seed in `fused_every` gets fused kernels, and enough programs to make a sixth of all."""

    fused_every: int
    only: str | None = None
    always_moves: bool = False

    def kind_of(self, seed):
        if self.only:
            return self.only
        if seed % _LARGE_EVERY == _LARGE_EVERY // 2:
            return "large"
        return "generic" if seed % self.fused_every else "fused"

    def family(self, seed):
        kind = self.kind_of(seed)
        count = max(SIZES, SIZES * self.fused_every // 5) if kind == "fused" else SIZES
        return family(seed, kind, count=count, **({"moves": True} if self.always_moves else {}))


def family(seed, kind, features=None, dtypes=None, count=SIZES, **settled):
    """The programs of a seed. What is not given is drawn; `settled` is for their Configuration."""
    random = Random(seed)
    # A program with a few features, each used often, finds more than one with all of them.
    if features is None:
        features = [feature for feature in FEATURES if random.random() < 0.4]
        if "exports" in features and "loans" in features:  # pyopencl cannot share lent memory
            features.remove(random.choice(["exports", "loans"]))
    dtypes = list(dict.fromkeys(held(dtype).name for dtype in dtypes or DTYPES))
    dtypes = random.sample(dtypes, min(len(dtypes), random.choice([1, 2, 2, 3, 4])))
    is_large = kind == "large"
    statements = Statements(random, features, dtypes, _extents(random, kind), is_large)
    text = "\n".join(statements.program(KINDS[kind]))
    settled.setdefault("fallback", "ignore" if "fallbacks" in features else "error")
    configuration = _configuration(random, kind)
    for number in range(count):
        lines = at_size(text, number * SIZES // count).splitlines()
        yield Program(lines, random.randrange(10**6), configuration._replace(**settled), is_large)
        if kind == "generic":
            configuration = _configuration(random, kind)


def _extents(random, kind):
    """Short, middling and long rows, with at least one length that no vector width divides."""
    if kind == "large":
        ranges = [(182, 200), (250, 260), (512, 560)], [(182, 200), (250, 260), (512, 560)]
    else:
        ranges = [(5, 8), (9, 24), (9, 20)], [(5, 8), (9, 24), (31, 70)]
    return [Extent([random.randint(*bounds) for bounds in axis]) for axis in ranges]


def _configuration(random, kind):
    tiers = {"generic": ["generic"], "fused": ["fused"] * 3 + ["chosen"], "large": ["chosen"]}
    return Configuration(
        tier=random.choice(tiers[kind]),
        fusion=random.random() < 0.85,
        schedules=random.choice(["cpu", "gpu"]),
        scalars=random.choice(["device", "device", "host"]),
        thresholds="real" if kind == "large" else random.choice(["real", "lowered"]),
        placement=random.choice(["device", "device", "auto", "tiny"]),
        moves=random.random() < 0.5,
    )
