"""Call every public function of NumPy under clarray, read the counters, and write the report."""

import argparse
import contextlib
import inspect
import sys
import tempfile
import textwrap
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy

import clarray
from clarray._interop.scipy.costs import MODULES
from conformance.scipy_api.stand_ins import names_in

from . import calls
from .names import find, public_names

REPORT = Path(__file__).parents[2] / "docs" / "coverage.md"
INTRODUCTION = """# Coverage of NumPy

`python -m conformance.numpy_api.coverage` writes this page. It calls each function once, on small
arrays with `CLARRAY_PLACEMENT=device` and `CLARRAY_FALLBACK=error`, and reads the counters of
`clarray.profile()`.
[numpy-conformance.md](numpy-conformance.md) has the checks of values and of other arguments.

The random functions are called unseeded. After a seed, NumPy draws most distributions itself, so
that a script prints the same numbers. `nditer`, `ndenumerate`, `broadcast` and `poly1d` are classes
that hand elements to Python, and work on the host.
"""
SCIPY_INTRODUCTION = """## SciPy

These names have a device path; all others are SciPy's own. [scipy.md](scipy.md) has their limits,
and the results of SciPy's tests.
"""


def call(library: Any, name: str, arguments: str) -> Any:
    callee = f"np.{name}".replace("np.ndarray.", "i." if name in calls.NEED_INDICES else "m.")
    scope = calls.operands(library)
    with clarray.profile() as counters:
        scope["result"] = eval(f"{callee}({arguments})", scope)
        clarray.synchronize()
    return counters


def arguments_for(name: str) -> str:
    if name in calls.ARGUMENTS:
        return calls.ARGUMENTS[name]
    usual = calls.USUAL_FOR_RANDOM if name.startswith("random.") else calls.USUAL
    if name.startswith("ndarray."):
        usual = calls.USUAL_FOR_METHODS
    for arguments in usual:
        with contextlib.suppress(Exception):
            call(numpy, name, arguments)
            return arguments
    raise LookupError(f"NumPy's {name} accepts none of the usual arguments: add it to ARGUMENTS")


def leaves_device(name: str) -> bool:
    try:
        return bool(call(clarray, name, arguments_for(name)).fallbacks)
    except NotImplementedError:
        return True


def exists(name: str) -> bool:
    owner, _, member = name.rpartition(".")
    return hasattr(clarray.ones((2, 2)) if owner == "ndarray" else find(clarray, owner), member)


def computes(name: str) -> bool:
    member = find(numpy, name)
    return name in calls.ARGUMENTS or (callable(member) and not inspect.isclass(member))


def listed(names: Any) -> str:
    return ", ".join(f"`{name}`" for name in names)


def report(total: int, missing: list[str], on_device: list[str], fallbacks: list[str]) -> str:
    numeric = len(on_device) + len(fallbacks)
    groups = {**calls.ON_HOST, **{key: x.split() for key, x in calls.WITHOUT_DATA.items()}}
    by_nature = sum(map(len, groups.values()))
    by_module = defaultdict(list)
    for name in on_device:
        module, _, member = name.rpartition(".")
        by_module[module or "numpy"].append(member)
    lines = [
        INTRODUCTION,
        f"| Of the {total} public names of NumPy {numpy.__version__} | Count |",
        "|---|---:|",
        f"| Missing | {len(missing)} |",
        f"| Numeric functions on the device | {len(on_device)} ({len(on_device) / numeric:.1%}) |",
        f"| Numeric functions that NumPy computes on the host | {len(fallbacks)} |",
        f"| Functions on the host by nature | {by_nature} |",
        "| Classes, constants, attributes and submodules | "
        f"{total - len(missing) - numeric - by_nature} |",
        *["", "## Computed by NumPy on the host", "", "| Function | Reason |", "|---|---|"],
        *(f"| `{name}` | {calls.REASONS.get(name, 'UNEXPLAINED')} |" for name in fallbacks),
        *["", "## On the host by nature", "", "| Kind | Functions |", "|---|---|"],
        *(f"| {kind} | {listed(sorted(names))} |" for kind, names in groups.items()),
        *["", "## On the device"],
    ]
    for module, members in by_module.items():
        lines += ["", f"### {module}", "", textwrap.fill(listed(members), 100)]
    return "\n".join([*lines, "", scipy_section()])


def scipy_section() -> str:
    lines = [SCIPY_INTRODUCTION, "| Module | On the device |", "|---|---|"]
    names = {module: names_in(module) for module in MODULES} | {"sparse": ["csr_array"]}
    lines += [f"| `{module}` | {listed(sorted(names[module]))} |" for module in sorted(names)]
    return "\n".join(lines) + "\n"


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    names = list(public_names())
    missing = [name for name in names if not exists(name)]
    on_host = {name: given for group in calls.ON_HOST.values() for name, given in group.items()}
    elsewhere = {*missing, *on_host, *" ".join(calls.WITHOUT_DATA.values()).split()}
    numeric = [name for name in names if name not in elsewhere and computes(name)]
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        warnings.catch_warnings(action="ignore"),
    ):
        for name, arguments in on_host.items():
            call(clarray, name, arguments)
        fallbacks = list(filter(leaves_device, numeric))
    on_device = [name for name in numeric if name not in fallbacks]
    REPORT.write_text(report(len(names), missing, on_device, fallbacks))
    unexplained = [name for name in fallbacks if name not in calls.REASONS]
    unexplained += missing
    print(f"{len(on_device)} of {len(numeric)} numeric functions ran on the device")
    print(f"missing: {listed(missing) or 'none'}\nunexplained: {listed(unexplained) or 'none'}")
    return int(bool(unexplained))


if __name__ == "__main__":
    sys.exit(main())
