"""A short run of benchmarks/soak.py."""

import functools
import gc

from benchmarks import soak
from clarray._meta.settings import settings

CACHE = type(functools.cache(abs))


def after(seeds):
    for _ in soak.soak(seeds, dtypes=("f8",)):
        pass
    gc.collect()
    return soak.usage()


def caches_without_a_bound():
    caches = (x for x in gc.get_objects() if type(x) is CACHE and x.cache_info().maxsize is None)
    return [x for x in caches if x.__module__.startswith("clarray.")]


def test_rounds_of_mixed_operations_leave_nothing_behind(monkeypatch):
    # Otherwise a kernel would be built whenever a structure has become hot.
    monkeypatch.setattr(settings, "tier", "generic")
    seeds = [0, 1, 2] * 4
    after(seeds)
    before, later = after(seeds), after(seeds * 10)
    assert later.device_in_use <= before.device_in_use
    assert later.device_held <= before.device_held + 2**20
    # The queue keeps the events of up to a thousand commands. A leak of one block from every
    # third operation would be more.
    assert later.python_blocks - before.python_blocks < 1500

    # A new kernel or dtype adds entries now and then. A key with a shape would in every round.
    caches, rounds = caches_without_a_bound(), soak.soak(range(3, 15), dtypes=("f8",))
    entries = [sum(x.cache_info().currsize for x in caches) for _ in rounds]
    assert len(set(entries)) < len(entries) - 2
