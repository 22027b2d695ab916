"""What every game's installer does: it puts the bridge into the game, with the host's address and the secret."""

import ipaddress
import re
import secrets
from pathlib import Path
from typing import NamedTuple

from hardpoint import MissionError, Place, patiently

_SECRET = r"[!#-\[\]-~]+"  # what needs no escape in Lua or TOML
SHORTEST_OPEN_SECRET = 16


class Address(NamedTuple):
    port: int
    secret: str
    host: str = "127.0.0.1"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def why_unsafe(self) -> str | None:
        """Whoever overhears a proof can try secrets against it at leisure."""
        ip = ip_of(self.host)
        if self.host == "localhost" or (ip and ip.is_loopback) or len(self.secret) >= SHORTEST_OPEN_SECRET:
            return None
        return f"must have at least {SHORTEST_OPEN_SECRET} characters, since the link leaves this machine."


def ip_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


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

    def explain_silence(self) -> str:
        """Like `why_silent`, but with what the game's folder shows."""
        return self.why_silent

    def uninstall(self) -> bool:
        raise NotImplementedError

    def _write(self, address: Address) -> None:
        raise NotImplementedError

    def install(self, port: int | None = None, secret: str | None = None, host: str | None = None) -> Address:
        """What is not given stays as an earlier install had it."""
        if secret is not None and not re.fullmatch(_SECRET, secret):
            raise MissionError('takes ASCII letters, digits and signs, but no space, " or \\.', Place("--secret"))
        earlier = self.read() or Address(self.usual_port, "")
        secret = secret or earlier.secret or f"hp{secrets.token_hex(16)}"
        address = Address(port or earlier.port, secret, earlier.host if host is None else self._checked(host))
        if problem := address.why_unsafe():
            raise MissionError(problem, Place("--secret"))
        self._write(address)
        return address

    def _checked(self, host: str) -> str:
        ip = ip_of(host := host.strip("[]").lower())
        if self.uses_lines and not (ip and ip.version == 4):
            raise MissionError(
                "takes an address such as 192.168.1.5. Looking up a name would stall the game.", Place("--host")
            )
        if ip.is_unspecified or "%" in host if ip else not re.fullmatch(r"(?![\d.]+$)[a-z0-9_][a-z0-9_.-]*", host):
            raise MissionError(
                "takes the name or address by which the game reaches the host, with no port.", Place("--host")
            )
        return host

    @staticmethod
    def _write_whole(file: Path, content: bytes) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        (partial := file.with_name(f"{file.name}.partial")).write_bytes(content)
        patiently(partial.replace, file)
