"""SHA-256 of files, remembered between processes so that gigabytes of weights are read once."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

REMEMBER_FROM_BYTES = 2**20
# A second write within one tick of the file system's clock (2 s on FAT) would leave the times as they were.
SETTLED_AFTER_SECONDS = 3.0


def file_digest(path: Path, home: Path | None = None) -> str:
    """The hash is noted in the user's cache folder, or in `home` where that cannot be written."""
    stat = path.stat()
    # A time far in the future, as an archive or a file server's clock can give, is no sign of a recent write.
    is_fresh = any(abs(time.time() - moment) < SETTLED_AFTER_SECONDS for moment in (stat.st_mtime, stat.st_ctime))
    if stat.st_size < REMEMBER_FROM_BYTES or is_fresh:
        return _hash(path)

    # `cp -p` and rsync restore the modification time of what they overwrite, but cannot restore the change time.
    state = f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns}"
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    notes = [folder / "digests" / name for folder in (user_cache_path("lexicurate"), home) if folder]
    for note in notes:
        with suppress(OSError, ValueError):
            digest, noted_state = note.read_text().split()
            if noted_state == state:
                return digest

    digest = _hash(path)
    for note in notes:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            # The state goes last, so that a half-written note matches nothing.
            note.write_text(f"{digest} {state}")
            break
    return digest


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
