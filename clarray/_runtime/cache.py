"""A disposable disk cache of bytes. Whatever goes wrong with it counts as a miss."""

import contextlib
import hashlib
import os
import stat
import tempfile
from pathlib import Path

import platformdirs

_DIGEST_BYTES = 32
_MAX_BYTES = 2**30


def folder() -> Path:
    """Raises OSError for a user without a home."""
    if chosen := os.environ.get("CLARRAY_CACHE_DIR"):
        return Path(chosen)
    with contextlib.suppress(RuntimeError):
        if (path := platformdirs.user_cache_path("clarray")).is_absolute():
            return path
    raise FileNotFoundError("there is no home folder")


def is_private(status: os.stat_result) -> bool:
    """Whether nobody else can have written the file."""
    if not hasattr(os, "geteuid"):
        return True
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _path(key: str) -> Path:
    return folder() / "kernels" / hashlib.sha256(key.encode()).hexdigest()


def _digest(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).digest()


def load(key: str) -> bytes | None:
    try:
        with open(_path(key), "rb", opener=_without_waiting) as file:
            # An entry is machine code, and anyone who can write one can compute its digest.
            content = file.read() if is_private(os.fstat(file.fileno())) else b""
    except OSError:
        return None
    # A driver may abort the process on a damaged binary, so none may reach it.
    digest, data = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
    return data if digest == _digest(key, data) else None


def _without_waiting(path: str, flags: int) -> int:
    """Opening a pipe would wait for its writer."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def save(key: str, data: bytes) -> None:
    with contextlib.suppress(OSError):
        _write(key, data)
        # Names are hashes, so this lists the folder on one save in 256.
        if _path(key).name.startswith("00"):
            trim(_MAX_BYTES)


def _write(key: str, data: bytes) -> None:
    path = _path(key)
    for parent in (folder(), path.parent):
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            file.write(_digest(key, data) + data)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def fault() -> str | None:
    """Why entries cannot be kept, if they cannot."""
    key = f"trial|{os.getpid()}"
    try:
        _write(key, b"trial")
        is_trusted = load(key) == b"trial"
        _path(key).unlink()
    except OSError as error:
        return str(error)
    return None if is_trusted else "its file system does not keep files private"


def trim(limit: int) -> None:
    """Delete the oldest entries until the others take at most `limit` bytes."""
    entries = []
    for path in _path("").parent.iterdir():
        with contextlib.suppress(OSError):  # another process may be trimming too
            status = path.stat()
            entries.append((status.st_mtime, status.st_size, path))
    for _, size, path in sorted(entries, reverse=True):
        limit -= size
        if limit < 0:
            path.unlink(missing_ok=True)
