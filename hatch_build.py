"""Compiles the host path with Cython. Without a C compiler, the same source runs as it is."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent
DIRECTIVES = {"language_level": 3, "annotation_typing": False, "auto_pickle": False}


def sources() -> list[Path]:
    """A .pyx is C that takes the place of its .py, and a .pxd alone gives C types to its .py."""
    in_c = set((ROOT / "clarray").rglob("*.pyx"))
    typed = [x for x in (ROOT / "clarray").rglob("*.pxd") if x.with_suffix(".pyx") not in in_c]
    return sorted([*in_c, *(path.with_suffix(".py") for path in typed)])


def compile_modules(folder: Path) -> dict[Path, Path]:
    """Build all of them under `folder`. Gives each file with its place in the package."""
    import numpy
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    paths = [path.relative_to(ROOT) for path in sources()]
    # Debugging information would take a third of the time.
    flags = [] if os.name == "nt" else ["-O2", "-g0", "-w"]
    modules = [
        Extension(
            ".".join(x.with_suffix("").parts),
            [str(x)],
            [numpy.get_include()],
            extra_compile_args=flags,
        )
        for x in paths
    ]
    modules = cythonize(
        modules,
        nthreads=os.cpu_count() or 1,
        build_dir=str(folder),
        compiler_directives=DIRECTIVES,
        quiet=True,
    )
    command = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
    command.build_lib, command.build_temp = str(folder / "lib"), str(folder / "temp")
    command.parallel = True
    command.ensure_finalized()
    command.run()
    return {Path(x): Path(x).relative_to(folder / "lib") for x in command.get_outputs()}


def compile_in_place(folder: Path) -> None:
    # The modules share C types, so either all are compiled or none is.
    for source in sources():
        for stale in source.parent.glob(f"{source.stem}.*"):
            if stale.suffix in (".so", ".pyd"):
                stale.unlink()
    for built, place in compiled_if_possible(folder).items():
        shutil.copy(built, ROOT / place)


def compiled_if_possible(folder: Path) -> dict[Path, Path]:
    try:
        return compile_modules(folder)
    except Exception as error:
        print(f"clarray is not compiled, and will run more slowly: {error}", file=sys.stderr)
        return {}


def get_build_hook() -> type:
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    class Hook(BuildHookInterface):  # type: ignore[type-arg]
        def initialize(self, version: str, build_data: dict[str, Any]) -> None:
            self._folder = Path(tempfile.mkdtemp())
            if version == "editable":
                compile_in_place(self._folder)
            elif built := compiled_if_possible(self._folder):
                build_data["force_include"].update({str(x): str(built[x]) for x in built})
                build_data.update(pure_python=False, infer_tag=True)

        def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
            shutil.rmtree(self._folder)

    return Hook


if __name__ == "__main__":
    os.chdir(ROOT)
    compile_in_place(ROOT / "build")
