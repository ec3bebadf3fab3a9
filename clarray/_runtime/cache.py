"""A disposable disk cache of bytes. Whatever goes wrong with it counts as a miss."""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

_DIGEST_BYTES = 32
_MAX_BYTES = 2**30


def folder() -> Path:
    if chosen := os.environ.get("CLARRAY_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("clarray")


def _path(key: str) -> Path:
    return folder() / "kernels" / hashlib.sha256(key.encode()).hexdigest()


def _digest(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).digest()


def load(key: str) -> bytes | None:
    try:
        content = _path(key).read_bytes()
    except OSError:
        return None
    # A driver may abort the process on a damaged binary, so none may reach it.
    digest, data = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
    return data if digest == _digest(key, data) else None


def save(key: str, data: bytes) -> None:
    path = _path(key)
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(_digest(key, data) + data)
        os.replace(file.name, path)
        # Names are hashes, so this lists the folder on one save in 256.
        if path.name.startswith("00"):
            trim(_MAX_BYTES)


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
