"""How `hardpoint ctl` finds running hosts: each leaves a note that only its own user can read."""

import contextlib
import json
import os
import secrets
import time
from pathlib import Path

import click

TOUCH_SECONDS, ABANDONED_SECONDS = 60, 600


def _folder() -> Path:
    return Path(os.environ.get("HARDPOINT_RUN_DIR") or Path(click.get_app_dir("hardpoint")) / "running")


def register(url: str, token: str, mission: str, folder: Path) -> Path:
    """A replay gives its journal for `folder`."""
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    for stale in [file for file, note in notes().items() if note.get("url") == url]:  # this host has its port now
        stale.unlink(missing_ok=True)
    note = _folder() / f"{os.getpid()}-{secrets.token_hex(4)}.json"
    with os.fdopen(os.open(note, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"url": url, "token": token, "mission": mission, "folder": str(folder.resolve())}, file)
    return note


def remove_if_abandoned(note: Path) -> None:
    if time.time() - note.stat().st_mtime > ABANDONED_SECONDS:
        note.unlink()


def notes() -> dict[Path, dict[str, str]]:
    found = {}
    for note in sorted(_folder().glob("*.json")):
        with contextlib.suppress(OSError, ValueError):
            found[note] = json.loads(note.read_text())
    return found
