"""The folder of journals that nobody named, kept within a size."""

import contextlib
import itertools
import re
import time
from pathlib import Path

from hardpoint import OutputFile

_OUR_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d{6}(-\d+)?\.journal")


class JournalFolder:
    """A journal that someone has renamed is neither counted nor deleted."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        found = {path: path.stat() for path in folder.iterdir() if _OUR_NAME.fullmatch(path.name) and path.is_file()}
        self._old = {path: found[path].st_size for path in sorted(found, key=lambda p: (found[p].st_mtime, p))}
        self._most_bytes = most_bytes
        self._folder = folder

    def next(self, full: Path | None) -> Path:
        """A new, empty file."""
        if full and full.exists():
            self._old[full] = full.stat().st_size
        stamp = time.strftime("%Y-%m-%d_%H%M%S")
        names = (f"{stamp}-{number}.journal" if number else f"{stamp}.journal" for number in itertools.count())
        (new := next(self._folder / name for name in names if not (self._folder / name).exists())).touch()
        return new

    def make_room(self, size: int) -> None:
        """Delete the oldest journals until the new one can have this size."""
        for path in list(self._old):
            if size + sum(self._old.values()) <= self._most_bytes:
                break
            with contextlib.suppress(OSError):  # one that another run is writing stays
                OutputFile(path).close()
                path.unlink(missing_ok=True)
                del self._old[path]
