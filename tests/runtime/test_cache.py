"""The kernel cache and the scratch folder, on machines that are unkind to them."""

import os
import signal
import stat
from concurrent.futures import ThreadPoolExecutor

import pyopencl
import pytest

from clarray._codegen.body import Source
from clarray._runtime import cache
from clarray._runtime.compiler import Compiler
from clarray._runtime.devices import backend_of
from clarray._runtime.drivers import scratch
from tests.processes import output_of, python

ADD = "import clarray as np; print(np.array([1, 2]) + 1)"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    backend_of()  # found with the usual cache, which remembers the devices that work
    monkeypatch.setenv("CLARRAY_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_programs_come_from_the_disk_unless_the_entry_or_the_driver_changed(folder, monkeypatch):
    backend, built = backend_of(), []
    original = Compiler._build_source
    monkeypatch.setattr(Compiler, "_build_source", lambda *a: built.append(1) or original(*a))

    def load():
        compiler = Compiler(backend._context, backend.device._handle)
        assert compiler.program(Source, "k", "kernel void k(global int *x) { *x = 1; }").main
        return len(built)

    assert (load(), load()) == (1, 1)
    (file,) = (folder / "kernels").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert (load(), load()) == (2, 2)
    monkeypatch.setattr(pyopencl.Device, "driver_version", "newer")
    assert (load(), load()) == (3, 3)


def _replace_with_a_pipe(path):
    path.unlink()
    os.mkfifo(path, 0o600)


DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "empty": lambda path: path.write_bytes(b""),
    "another entry": lambda path: path.write_bytes(cache._path("other").read_bytes()),
    "writable by others": lambda path: path.chmod(0o666),
    "a pipe": _replace_with_a_pipe,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_entry_is_a_miss_and_is_replaced(folder, damage):
    cache.save("key", b"binary")
    cache.save("other", b"binary")
    damage(cache._path("key"))
    assert cache.load("key") is None
    cache.save("key", b"binary")
    assert cache.load("key") == b"binary"


def test_the_cache_is_private_and_trusts_no_other_user(folder, monkeypatch):
    umask = os.umask(0)
    try:
        cache.save("key", b"binary")
    finally:
        os.umask(umask)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))]
    assert modes == [0o700, 0o700, 0o600] and cache.fault() is None
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert cache.load("key") is None and "private" in cache.fault()


def test_a_write_that_fails_midway_leaves_the_old_entry_and_nothing_else(folder):
    cache.save("key", b"old")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    save = f"from clarray._runtime import cache; {limit}; cache.save('key', bytes(1000))"
    output_of(python("-c", save))
    assert cache.load("key") == b"old" and len(list((folder / "kernels").iterdir())) == 1


def test_the_oldest_entries_are_dropped(folder, monkeypatch):
    monkeypatch.setattr(cache, "_MAX_BYTES", 2000)
    for k in range(1500):
        cache.save(str(k), bytes(68))
        os.utime(cache._path(str(k)), (k, k))
    assert cache.load("0") is None and cache.load("1499") == bytes(68)
    assert len(list((folder / "kernels").iterdir())) < 1000


def test_several_processes_fill_one_cold_cache(folder):
    with ThreadPoolExecutor(3) as threads:
        outputs = list(threads.map(lambda _: output_of(python("-c", ADD)), range(3)))
    assert outputs == ["[2 3]\n"] * 3
    assert {len(path.name) for path in (folder / "kernels").iterdir()} == {64}


def test_a_home_that_cannot_be_written_works_and_is_diagnosed():
    # Not even root can make a folder there.
    home = {"HOME": os.devnull, "XDG_CACHE_HOME": "", "CLARRAY_CACHE_DIR": ""}
    process = python("-c", f"{ADD}; from clarray._run.command import main; main(['info'])", **home)
    assert output_of(process).startswith("[2 3]\n") and "Traceback" not in process.stderr
    assert "Kernels cannot be cached" in process.stdout and "CLARRAY_CACHE_DIR to" in process.stdout


def test_a_user_without_a_home_gets_no_folder_named_tilde(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "CLARRAY_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os, "getuid", lambda: 2**31 - 5)
    monkeypatch.chdir(tmp_path)
    cache.save("key", b"binary")
    assert cache.load("key") is None and "no home" in cache.fault()
    assert not list(tmp_path.iterdir())


def test_scratch_folders_go_with_their_process_or_with_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch.tempfile, "tempdir", str(tmp_path))
    ours = os.path.basename(scratch.make())
    start = "import clarray, os; clarray.devices()"
    killed = python("-c", f"{start}; os.kill(os.getpid(), 9)", TMPDIR=str(tmp_path))
    assert killed.returncode == -signal.SIGKILL and len(list(tmp_path.glob("clarray*"))) == 2
    output_of(python("-c", start, TMPDIR=str(tmp_path)))
    assert [path.name for path in tmp_path.glob("clarray*")] == [ours]


def test_the_cache_stands_in_for_an_unusable_temporary_folder(folder, monkeypatch):
    monkeypatch.setattr(scratch.tempfile, "tempdir", os.devnull)
    assert os.path.dirname(scratch.make()) == str(folder)
