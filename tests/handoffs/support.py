"""Programs run as a user would run them, with none of the test suite's settings."""

import shutil
import textwrap

from tests.processes import ROOT

DEFAULTS = {
    **dict.fromkeys(["CLARRAY_PLACEMENT", "CLARRAY_FLOAT64", "SCIPY_ARRAY_API"], ""),
    "CLARRAY_FALLBACK": "ignore",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))


def outcome(process):
    return process.returncode, process.stdout, process.stderr


def uncompiled_copy(folder):
    """A process that starts in the folder with -m or -c imports this clarray."""
    for name in ("clarray", "kernels"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    return folder
