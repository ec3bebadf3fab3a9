"""Makes the checkout's .venv, with clarray and an OpenCL runtime that works on this machine.

It needs only the standard library. `demo.py` and `test.py` call it.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def prepare(*extras: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  (this runs before pip has checked it)
        sys.exit(f"clarray needs Python 3.11 or later, not {platform.python_version()}")
    if not os.path.exists(PYTHON) or not _succeeds(PYTHON, "-m", "pip", "--version", quiet=True):
        say(f"Making {VENV}")
        if not _succeeds(sys.executable, "-m", "venv", "--clear", str(VENV)):
            sys.exit(1)
    if not _install(*extras):
        sys.exit(1)
    _compile_again_if_edited()
    runtimes = iter([_intel_runtime, _conda_pocl, _system_pocl])
    while not _succeeds(PYTHON, "-m", "clarray", "info", quiet=True):
        if not any(install() for install in runtimes):
            sys.exit(subprocess.call([PYTHON, "-m", "clarray", "info"]))


def _install(*extras: str) -> bool:
    """Install the checkout, unless these extras of this pyproject.toml are there already."""
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    stamps = [VENV / f"installed-{project}-{part}" for part in ("clarray", *extras)]
    if all(stamp.exists() for stamp in stamps):
        return True
    target = f".[{','.join(extras)}]" if extras else "."
    say(f"pip install -e {target}")
    if not _succeeds(PYTHON, "-m", "pip", "install", "--quiet", "-e", target):
        return False
    for stamp in stamps:
        stamp.touch()
    return True


def _compile_again_if_edited() -> None:
    """A compiled module hides its source, and so every edit to that."""
    package = ROOT / "clarray"
    built = [*package.rglob("*.so"), *package.rglob("*.pyd")]
    sources = [x for y in built for x in y.parent.glob(f"{y.name.partition('.')[0]}.p[yx]*")]
    if built and max(map(os.path.getmtime, sources)) > min(map(os.path.getmtime, built)):
        say("Compiling the host path")
        _succeeds(PYTHON, "hatch_build.py")


def _intel_runtime() -> bool:
    if platform.machine() not in ("x86_64", "AMD64") or sys.platform == "darwin":
        return False
    say("No OpenCL device works yet: installing Intel's CPU runtime (900 MB, Intel's licence)")
    return _install("intel")


def _conda_pocl() -> bool:
    # On macOS, pip's pyopencl links Apple's framework, which loads no other driver.
    if _conda() is None or sys.platform == "darwin":
        return False
    say("No OpenCL device works yet: installing conda-forge's PoCL")
    prefix, vendors = VENV / "pocl", Path("etc", "OpenCL", "vendors")
    if not _conda_creates(prefix, "pocl-cpu"):
        return False
    # clarray reads the vendors folder of its own environment.
    shutil.copytree(prefix / vendors, VENV / vendors, dirs_exist_ok=True)
    return True


def _conda() -> str | None:
    return next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)


def _conda_creates(prefix: Path, *wanted: str) -> bool:
    command = [_conda() or "micromamba", "create", "-q", "-y", "-p", str(prefix)]
    return _succeeds(*command, "-c", "conda-forge", *wanted)


def conda_create(prefix: Path, *wanted: str) -> None:
    say(f"Installing {wanted[-1]} from conda-forge")
    if not _conda_creates(prefix, *wanted):
        sys.exit(f"That failed. It needs micromamba, mamba or conda, and found {_conda()}")


def _system_pocl() -> bool:
    if not shutil.which("apt-get"):
        return False
    say("No OpenCL device works yet: installing the system's PoCL and a linker")
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    packages = ["pocl-opencl-icd", "gcc", "libc6-dev"]
    return _succeeds(*apt, "update") and _succeeds(*apt, "install", "-y", *packages)


def _succeeds(*command: str, quiet: bool = False) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0
    except OSError:
        return False


def say(message: str) -> None:
    print(f"==> {message}", flush=True)


if __name__ == "__main__":
    prepare(*sys.argv[1:])
