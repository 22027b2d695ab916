"""Which hosts each mod may reach."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from hardpoint import Permission, PluginHandle
from hardpoint_plugins.http.records import HttpSettings

_USUAL_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")


class HostAndPort(NamedTuple):
    """The only part of a URL that is ever shown. A webhook's secret is in its path."""

    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: str) -> "HostAndPort":
        """Raises a `ValueError` that does not quote the URL."""
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError("must start with http:// or https://")
        if re.search(r"[\x00-\x20\x7f\\]", url):
            raise ValueError("has a space, a backslash or a line break; remove it, or write a space as %20")
        try:
            parts = urlsplit(url)
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            host, port = "", None
        if not _HOST.fullmatch(host) or port == 0:
            raise ValueError("has no valid host and port; write it as https://example.com:8080/path")
        return cls(parts.scheme, host, port or _USUAL_PORTS[parts.scheme])

    @property
    def name(self) -> str:
        """As `[http.allow]` lists it."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _USUAL_PORTS[self.scheme] else f"{host}:{self.port}"

    def __str__(self) -> str:
        return f"{self.scheme}://{self.name}"


class AllowList:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self.read_settings()

    def read_settings(self) -> None:
        # Replaced whole, since the client's thread reads it.
        self._allowed = {(mod, each) for mod, names in self._hp.permitted().items() for each in _named(names)} | {
            (mod, origin)
            for mod, entries in self._hp.settings_as(HttpSettings).allow.items()
            for index, entry in enumerate(entries)
            for origin in self._origins(mod, index, entry)
        }

    def of(self, mod: str) -> Iterator[Permission]:
        asked = {origin.name for origin in _named(self._hp.asked_by(mod)) if origin.scheme == "https"}
        allowed = {origin.name for each, origin in self._allowed if each == mod and origin.scheme == "https"}
        return (Permission("http", name, name in asked, name in allowed) for name in sorted(asked | allowed))

    def note_use(self, mod: str, origin: HostAndPort, is_sure: bool = True) -> None:
        if self._hp.dry and origin not in _named(self._hp.asked_by(mod)):
            self._hp.note_unasked(mod, origin.name, is_sure and (mod, origin) not in self._allowed)

    def refusal(self, mod: str, origin: HostAndPort) -> str | None:
        if (mod, origin) in self._allowed:
            return None
        return (
            f"{mod} may not reach {origin.name}. To allow it, list it under [http.allow] in mission.toml: "
            f'{mod} = ["{origin.name}"]'
        )

    def _origins(self, mod: str, index: int, entry: str) -> list[HostAndPort]:
        origins = _named([entry])
        if not origins or re.search("[/@?#]", entry):
            problem = 'must be one host, with no scheme, path or *, as "discord.com" or "127.0.0.1:8080"'
            raise self._hp.setting_error(problem, "allow", mod, index)
        return origins


def _named(hosts: Iterable[str]) -> list[HostAndPort]:
    origins = []
    for host in hosts:
        with contextlib.suppress(ValueError):
            origins += [HostAndPort.of(f"{scheme}://{host}") for scheme in _USUAL_PORTS]
    return origins
