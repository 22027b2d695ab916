"""What a mod asks for, and what an admin has permitted."""

import re
from collections.abc import Collection

from hardpoint.core.errors import BadValue, Item, shorten
from hardpoint.core.records import Record

_FORMS = {
    "world": (r"\w+(\.(\w+|\*))?", 'one call, as "spawn" or "luanti.give"'),
    "http": (
        r"([\w-]+(\.[\w-]+)*|\[[0-9a-fA-F:.]+\])(:[1-9]\d{0,4})?",
        'one host, with no scheme, path or *, as "discord.com" or "127.0.0.1:8080"',
    ),
}


class Permissions(Record, frozen=True):
    world: tuple[str, ...] = ()
    """Calls that change a live game, named as in `[world.allow]`."""
    http: tuple[str, ...] = ()
    """Hosts that it sends requests to, named as in `[http.allow]`."""

    def __post_init__(self) -> None:
        for key, (pattern, form) in _FORMS.items():
            for index, name in enumerate(self.under(key)):
                if not re.fullmatch(pattern, name, re.ASCII):
                    raise BadValue(f"must be {form}, not '{shorten(name.rpartition('@')[2])}'", key, Item(index))

    def under(self, plugin: str) -> tuple[str, ...]:
        return {"world": self.world, "http": self.http}.get(plugin, ())

    def beyond(self, given: "Permissions") -> "Permissions":
        calls = tuple(call for call in self.world if not covers(given.world, call))
        return Permissions(calls, tuple(host for host in self.http if host not in given.http))


def covers(given: Collection[str], call: str) -> bool:
    """Whether a list of permitted calls includes this one, by its name, its service's `.*`, or "all"."""
    return call in given or "all" in given or ("." in call and f"{call.partition('.')[0]}.*" in given)
