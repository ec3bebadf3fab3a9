#!/usr/bin/env python3
"""What each of the engine's rules is worth: programs are timed with all rules, and without one.

    rules.py                             programs.py, odd_programs.py and loops.py
    rules.py --part 2/4 --only rolls     a quarter of them, for one rule
    rules.py --without rolls script.py   `clarray run`, with one rule off

A program counts for a rule only if, without it, it launches, allocates or reads otherwise.
"""

import argparse
import contextlib
import math
import statistics
import sys
import time
from functools import partial
from unittest import mock

import loops
import scoreboard

import clarray
from clarray._engine.state import state
from clarray._engine.thresholds import thresholds
from clarray._run import command
from clarray._runtime.devices import backend_of

SWITCHES = {
    "broadcasts": {"repeated_divisions": math.inf},
    "extra_outputs": {"extra_output_size": math.inf},
    "joins": {"joined_size": math.inf},
    "long_graphs": {"named_cuts": 0},
    "memos": {"remembered_size": math.inf},
    "patches": {"patch_size": 0},
    "promises": {"promises": 0},
    "reshapes": {"uncopied_size": math.inf},
    "rolls": {"rolled_size": math.inf},
    "selections": {"selections": 0},
    "sliced_axes": {"sliced_size": math.inf},
    "stencils": {"stencil_size": math.inf},
    "tiers": {"hot_launches": 0, "cold_launches": 0},
    "unread_outputs": {"watched_size": math.inf},
    "view_pushdown": {"pushed_nodes": 0},
}


@contextlib.contextmanager
def without(rule):
    usual = {name: getattr(thresholds, name) for name in SWITCHES.get(rule, {})}
    for name in usual:
        setattr(thresholds, name, SWITCHES[rule][name])
    for structure in state.structures.values():
        structure.watches.clear()
    yield
    for name, value in usual.items():
        setattr(thresholds, name, value)


def workloads():
    """Each one's name, and what makes the function to time."""
    ours, is_cpu = scoreboard.Backend("clarray"), backend_of().is_cpu

    def of_scoreboard(build):
        run, _ = ours.prepare(build, 4 if is_cpu else 1)
        return lambda: clarray.synchronize(run())

    def of_loops(program, size):
        return lambda: float(program(clarray, size))

    for group in ("programs", "odd_programs"):
        for name, build in scoreboard.GROUPS[group].items():
            yield name, partial(of_scoreboard, build)
    for program, sizes in loops.PROGRAMS.items():
        yield program.__name__, partial(of_loops, program, sizes[1 if is_cpu else 2])


def seconds(run):
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def trace_of(run):
    """What a run launches, reads and allocates, once the rules that learn have settled."""
    for _ in range(8):
        if seconds(run) > 0.02:
            break
    pool = backend_of().pool
    with clarray.profile() as counters, mock.patch.object(pool, "allocate", wraps=pool.allocate):
        run()
        return counters._calls, counters.bytes_to_host, pool.allocate.call_count


def best_time(run):
    return min(seconds(run) for _ in range(2))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--part", default="1/1")
    parser.add_argument("--only", nargs="+", choices=SWITCHES, default=list(SWITCHES))
    parser.add_argument("--without", choices=SWITCHES)
    parser.add_argument("script", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if options.script:
        with without(options.without):
            sys.argv[1:] = ["run", *options.script]
            return command.main()
    part, parts = map(int, options.part.split("/"))
    backend_of().builds_in_background = False
    thresholds.hot_launches = 0  # the tiers matter only to a first run
    ratios = {rule: {} for rule in options.only if rule != "tiers"}
    for name, make in list(workloads())[part - 1 :: parts]:
        run = make()
        run()
        run()  # by now, its arrays are where they will stay
        usual = trace_of(run)
        for rule, cases in ratios.items():
            with without(rule):
                slow = best_time(run) if trace_of(run) != usual else None
            if slow and trace_of(run):
                cases[name] = slow / best_time(run)
                print(f"{name:28}{rule:16}{cases[name]:6.2f}x", flush=True)
    for rule, cases in ratios.items():
        if cases:
            best, mean = max(cases, key=cases.get), statistics.geometric_mean(cases.values())
            print(f"== {rule}: {len(cases)} programs, {mean:.2f}x; {best} {cases[best]:.2f}x")
        else:
            print(f"== {rule}: no program")
    return None


if __name__ == "__main__":
    sys.exit(main())
