"""A private folder that lasts as long as this process.

A process that is killed, or leaves by `os._exit` as multiprocessing's workers do, runs no exit
handler. So each holds a lock on its folder, and the next one removes the folders that are unlocked.
"""

import atexit
import contextlib
import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator

from .. import cache

_PREFIX = "clarray-scratch-"


def make() -> str | None:
    """A folder from which libraries can be loaded, or None if there is no place for one."""
    for place in _places():
        with contextlib.suppress(OSError):
            if sys.platform == "linux" and os.statvfs(place).f_flag & os.ST_NOEXEC:
                continue
            _remove_abandoned(place)
            folder = _new_locked_folder(place)
            atexit.register(_remove, folder, os.getpid())
            return folder
    return None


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


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # not a forked child
        shutil.rmtree(folder, ignore_errors=True)
