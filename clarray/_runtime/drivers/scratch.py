"""A private folder that lasts as long as this process.

A process that is killed, or leaves by `os._exit` as multiprocessing's workers do, cleans nothing
up. So each holds a lock on its folder, and the next one removes the folders that are unlocked.
"""

import contextlib
import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator

from .. import cache

_PREFIX = "clarray-scratch-"
# More than the files of any one build take.
ROOM = 4 * 2**20


def make() -> str | None:
    """A folder from which libraries can be loaded, or None if there is no place for one."""
    for place in _places():
        with contextlib.suppress(OSError):
            if sys.platform == "linux" and os.statvfs(place).f_flag & os.ST_NOEXEC:
                continue
            _remove_abandoned(place)
            if has_room(place, ROOM):
                folder = _new_locked_folder(place)
                vars(sys).setdefault("_clarray_scratch", []).append(_Removal(folder))
                return folder
    return None


def has_room(folder: str, nbytes: int) -> bool:
    """Only a trial sees a quota and a limit on the size of files, as well as a full disk."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(bytes(nbytes))
    except OSError:
        return False
    return True


def _places() -> Iterator[str]:
    with contextlib.suppress(OSError):
        yield tempfile.gettempdir()
    with contextlib.suppress(OSError):
        cache.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        yield str(cache.folder())


def _new_locked_folder(place: str) -> str:
    while True:
        folder = tempfile.mkdtemp(prefix=_PREFIX, dir=place)
        # Until it is locked, another process may take it for an abandoned one.
        with contextlib.suppress(FileNotFoundError, BlockingIOError):
            _lock(folder)
            if os.path.isdir(folder):
                return folder


def _remove_abandoned(place: str) -> None:
    for folder in glob.glob(os.path.join(glob.escape(place), f"{_PREFIX}*")):
        with contextlib.suppress(OSError):
            if (descriptor := _lock(folder)) is not None:
                if cache.is_private(os.fstat(descriptor)):
                    shutil.rmtree(folder, ignore_errors=True)
                os.close(descriptor)


def _lock(folder: str) -> int | None:
    """The descriptor that holds the lock; None on a file system without locks."""
    if sys.platform == "win32":
        return None
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            raise
        return None
    return descriptor


class _Removal:
    """A finaliser may need a kernel, so the folder must outlast the exit handlers.

    It goes with `sys`, which Python empties after every other module, this one included.
    """

    def __init__(self, folder: str) -> None:
        self._folder, self._owner = folder, os.getpid()
        self.getpid, self.scandir = os.getpid, os.scandir
        self.unlink, self.rmdir = os.unlink, os.rmdir

    def __del__(self) -> None:
        if self.getpid() == self._owner:  # not a forked child
            try:  # noqa: SIM105  (contextlib is empty by now)
                self._remove(self._folder)
            except OSError:
                pass

    def _remove(self, folder: str) -> None:
        for entry in [*self.scandir(folder)]:
            if entry.is_dir(follow_symlinks=False):
                self._remove(entry.path)
            else:
                self.unlink(entry.path)
        self.rmdir(folder)
