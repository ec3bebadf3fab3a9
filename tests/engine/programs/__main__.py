"""The long mode: many generated programs, on several processes."""

import argparse
import itertools
import math
import multiprocessing.connection
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from clarray._runtime.devices import backend_of

from .families import KINDS, Mix
from .workers import Worker, shrunk

_SHRINKING_SECONDS = 60


def parse(arguments):
    parser = argparse.ArgumentParser("python -m tests.engine.programs", description=__doc__)
    add = parser.add_argument
    add("--programs", type=int, default=1000, help="how many to run (default: 1000)")
    add("--seed", type=int, default=0, help="the first seed; each gives a family of programs")
    add("--processes", type=int, default=1)
    add("--seconds", type=float, default=math.inf, help="start no new family after this long")
    add(
        "--fused-every", type=int, default=150, metavar="N", help="one seed in N gets fused kernels"
    )
    add("--kind", choices=KINDS, help="make every family of this kind, rather than the usual mix")
    add("--moves", action="store_true", help="move Storages at random in all programs, not half")
    add("--failures", type=int, default=5, help="stop after this many (default: 5)")
    add("--folder", type=Path, default=Path("failures"), help="for the scripts of failures")
    return parser.parse_args(arguments)


class Campaign:
    def __init__(self, options):
        self.options = options
        self.mix = Mix(options.fused_every, options.kind, options.moves)
        self.workers = [Worker() for _ in range(options.processes)]
        self.seeds = itertools.count(options.seed)
        self.busy = {}  # each worker's seed
        self.by_kind = defaultdict(Counter)
        self.by_configuration = Counter()
        self.failures = []
        self.started = time.monotonic()

    def run(self):
        try:
            while self._give_out_work():
                patience = min(worker.deadline for worker in self.busy) - time.monotonic()
                ready = multiprocessing.connection.wait([x.connection for x in self.busy], patience)
                for worker in list(self.busy):
                    if worker.connection in ready or (
                        not ready and worker.deadline <= time.monotonic()
                    ):
                        self._collect(worker)
            for seed, program, difference in self.failures:
                self._report(seed, program, difference)
        finally:
            for worker in self.workers:
                worker.stop()

    def _give_out_work(self):
        """Tells whether any worker is busy."""
        for worker in self.workers:
            if worker not in self.busy and (wanted := self._programs_wanted()):
                seed = self.busy[worker] = next(self.seeds)
                self._counts(seed)["structures"] += 1
                worker.submit(itertools.islice(self.mix.family(seed), wanted))
        return bool(self.busy)

    def _programs_wanted(self):
        is_late = time.monotonic() - self.started > self.options.seconds
        if is_late or len(self.failures) >= self.options.failures:
            return 0
        waiting = sum(len(worker.waiting) for worker in self.busy)
        return self.options.programs - self.by_configuration.total() - waiting

    def _counts(self, seed):
        return self.by_kind[self.mix.kind_of(seed)]

    def _collect(self, worker):
        seed, (program, verdict) = self.busy[worker], worker.receive()
        self._counts(seed).update({"programs": 1, "lines": len(program.lines), **verdict.counts})
        self.by_configuration[program.configuration] += 1
        if verdict.difference:
            print(f"{self._save(seed, program)}: {verdict.difference.what}", flush=True)
            self.failures.append((seed, program, verdict.difference))
        if not worker.waiting:
            del self.busy[worker]

    def _report(self, seed, program, difference):
        deadline = time.monotonic() + _SHRINKING_SECONDS
        program, difference = shrunk(program, difference, self.workers[0].difference_of, deadline)
        print(
            f"\n{self._save(seed, program)}, shrunk: {difference.what}",
            difference.details,
            sep="\n",
        )
        print(program.configuration, *program.lines, sep="\n", flush=True)

    def _save(self, seed, program):
        path = self.options.folder / f"seed_{seed}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(program.script())
        return path

    def summary(self):
        columns = ["programs", "structures", "lines", "kernels loaded", "CPU seconds"]
        lines = ["".join(f"{title:>16}" for title in ["kind", *columns])]
        for kind, counts in self.by_kind.items():
            lines.append(f"{kind:>16}" + "".join(f"{counts[title]:>16,.0f}" for title in columns))
        by_setting = defaultdict(Counter)
        for configuration, count in self.by_configuration.items():
            for name, value in configuration._asdict().items():
                by_setting[configuration.tier][name, str(value)] += count
        tiers = sorted(by_setting)
        lines += ["", f"{'programs, by tier':>24}" + "".join(f"{tier:>12}" for tier in tiers)]
        for setting in sorted(
            {x for counts in by_setting.values() for x in counts if x[0] != "tier"}
        ):
            counts = "".join(f"{by_setting[tier][setting]:>12,}" for tier in tiers)
            lines.append(f"{' '.join(setting):>24}{counts}")
        total = (
            f"{self.by_configuration.total():,} programs from seeds {self.options.seed} to "
            f"{next(self.seeds) - 1} on {backend_of().device.name} in "
            f"{time.monotonic() - self.started:.0f} s: {len(self.failures)} failed"
        )
        return "\n".join(["", *lines, "", total])


if __name__ == "__main__":
    campaign = Campaign(parse(sys.argv[1:]))
    campaign.run()
    print(campaign.summary())
    sys.exit(bool(campaign.failures))
