"""Tells Python that this machine recorded from Python that came with somebody else's journal."""

import contextlib
import hmac
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import click
import msgspec


class Signer:
    def sign(self, files: Mapping[str, bytes]) -> bytes:
        return hmac.digest(self._key, msgspec.msgpack.encode(sorted(files.items())), "sha256")

    @cached_property
    def _key(self) -> bytes:
        """If it cannot be kept, a signature is of no use afterwards, and a replay needs `--trust`."""
        file, key = (
            Path(os.environ.get("HARDPOINT_CACHE_DIR") or click.get_app_dir("hardpoint"), "journal.key"),
            os.urandom(32),
        )
        with contextlib.suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as new:
                new.write(key)
        with contextlib.suppress(OSError):
            return kept if len(kept := file.read_bytes()) == len(key) else key
        return key


def has_python(files: Mapping[str, bytes]) -> bool:
    return any(name.lower().endswith(".py") for name in files)
