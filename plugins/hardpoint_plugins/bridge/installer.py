"""What every game's installer does: it puts the bridge into the game, with the host's address and the secret."""

import re
import secrets
from pathlib import Path
from typing import NamedTuple

from hardpoint import MissionError, Place

SECRET = r"[!#-\[\]-~]+"  # what needs no escape in Lua or TOML


class Address(NamedTuple):
    port: int
    secret: str
    host: str = "127.0.0.1"


class Installer:
    usual_port: int
    next_step = "Restart the game."
    uses_lines = False
    trial_altitude = 500
    """Of the aircraft that the doctor tries orders on."""
    why_silent = "Start the game, or restart it if you installed since."
    why_taken = ""
    """What else may hold the host's port."""

    def __init__(self, folder: Path) -> None:
        """A subclass refuses a folder that is not its game's, and sets `path` to where the bridge goes."""
        self.path = folder

    def read(self) -> Address | None:
        """Nothing if it is not installed."""
        raise NotImplementedError

    def is_current(self) -> bool:
        raise NotImplementedError

    def uninstall(self) -> bool:
        raise NotImplementedError

    def _write(self, address: Address) -> None:
        raise NotImplementedError

    def install(self, port: int | None = None, secret: str | None = None) -> Address:
        """What is not given stays as an earlier install had it."""
        if secret is not None and not re.fullmatch(SECRET, secret):
            raise MissionError('takes ASCII letters, digits and signs, but no space, " or \\.', Place("--secret"))
        earlier = self.read() or Address(self.usual_port, "")
        address = Address(port or earlier.port, secret or earlier.secret or f"hp{secrets.token_hex(16)}")
        self._write(address)
        return address

    @staticmethod
    def _write_whole(file: Path, content: bytes) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        (partial := file.with_name(f"{file.name}.partial")).write_bytes(content)
        partial.replace(file)
