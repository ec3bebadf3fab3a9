"""Installs Debian's Oclgrind and Rusticl, the OpenCL drivers on which some tests run.

Neither becomes anyone's default device. Oclgrind is not registered with the loader. Mesa's package
would register its GPU drivers for the whole system, so it is unpacked into .venv instead, where
Rusticl lists its CPU device only under RUSTICL_ENABLE=llvmpipe.

Without root or sudo, everything is unpacked there. That is enough for Oclgrind, but Rusticl reads
its libclc from a fixed place.

With --clang, it also installs the compiler for `scripts/test.py --offline`, from conda-forge.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import VENV, conda_create, say

UNPACKED = VENV / "drivers"
CLANG = VENV / "clang"
_MESA = "mesa-opencl-icd"
_PACKAGES = ("oclgrind", _MESA)


def install() -> None:
    if not shutil.which("apt-get"):
        say("There is no apt-get: install Oclgrind and Mesa's Rusticl with the system's own tool")
        return
    missing = [name for name in _PACKAGES if not _is_present(name)]
    if not missing:
        return
    say(f"Installing {' and '.join(missing)}")
    root = _way_to_root()
    with tempfile.TemporaryDirectory() as scratch:
        apt = _private_apt(Path(scratch))
        subprocess.call([*apt, "update"])  # an unrelated source may be down
        _run(*apt, "install", "--download-only", "-o", "Debug::NoLocking=1", *missing)
        files = sorted(Path(scratch, "archives").glob("*.deb"))
        private = [file for file in files if root is None or file.name.startswith(f"{_MESA}_")]
        if root is not None and (shared := [file for file in files if file not in private]):
            _run(*root, "dpkg", "--install", *shared)
        for file in private:
            _run("dpkg", "--extract", file, UNPACKED)
    _register_rusticl()


def install_clang() -> None:
    """With AMD's library of built-in functions, which is bitcode and so suits any processor."""
    if not (CLANG / "amd/lib/amdgcn/bitcode").is_dir():
        # Pinned, since each version of LLVM allocates registers in its own way.
        conda_create(CLANG, "clang-23")
        conda_create(CLANG / "amd", "--platform", "linux-64", "--no-deps", "rocm-device-libs=6.4")


def _is_present(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    is_installed = subprocess.run(query, capture_output=True).stdout == b"installed"
    return is_installed or (UNPACKED / "usr/share/doc" / package).is_dir()


def _way_to_root() -> list[str] | None:
    """The words to put before a command that needs root, if it can be had without a password."""
    if os.geteuid() == 0:
        return []
    sudo = ["sudo", "--non-interactive"]
    works = shutil.which("sudo") and not subprocess.call([*sudo, "true"], stderr=subprocess.DEVNULL)
    return sudo if works else None


def _private_apt(folder: Path) -> list[str]:
    """An apt-get that keeps its lists and downloads in `folder`, and so needs no root."""
    for part in ("lists", "archives"):
        (folder / part / "partial").mkdir(parents=True)
    folder.chmod(0o755)  # for the user as which root downloads
    places = ["-o", f"Dir::State::lists={folder / 'lists'}", "-o", f"Dir::Cache={folder}"]
    return ["apt-get", "-qq", "--no-install-recommends", *places]


def _register_rusticl() -> None:
    """clarray reads the vendors folder of its own environment."""
    for library in UNPACKED.glob("usr/lib/*/libRusticlOpenCL.so.1"):
        vendors = VENV / "etc" / "OpenCL" / "vendors"
        vendors.mkdir(parents=True, exist_ok=True)
        (vendors / "rusticl.icd").write_text(f"{library}\n")


def _run(*command: str | Path) -> None:
    if subprocess.call(command):
        sys.exit(f"This failed: {' '.join(map(str, command))}")


if __name__ == "__main__":
    install()
    if "--clang" in sys.argv:
        install_clang()
