"""Components that mods put in other mods' systems. The host keeps them, so they outlive those systems' reloads."""

from collections.abc import Callable
from typing import Any

from hardpoint.core.errors import HardpointError
from hardpoint.core.holdings import Holdings
from hardpoint.core.ownership import Owner
from hardpoint.core.runner import Runner
from hardpoint.core.trial import Trial
from hardpoint.core.values.plain import copy_plain


class Guests:
    """A guest is named by its value, and stays for as long as any mod that added it does."""

    def __init__(self, runner: Runner, trial: Trial, tell: Callable[[str, str, Any], None]) -> None:
        """`tell(system, guest, component)` brings the system up to date; the component is None once it is gone."""
        self._tell = tell
        self._added: Holdings[tuple[str, str, str], Any] = Holdings(
            trial, lambda: runner.current, "components in other mods' systems", self._changed
        )
        self._adders: dict[tuple[str, str], set[str]] = {}

    def of(self, system: str) -> list[tuple[str, Any]]:
        return [(guest, component) for (name, guest, _), component in self._added.items() if name == system]

    def add(self, owner: Owner, system: str, component: Any) -> None:
        component = copy_plain(component)
        if component is None:
            raise HardpointError("a component cannot be nil or None.")
        self._added.put((system, _canonical(component), owner.id), component, owner)

    def remove(self, owner: Owner, system: str, component: Any) -> None:
        self._added.remove((system, _canonical(copy_plain(component)), owner.id))

    def remove_all(self, owner: Owner, system: str) -> None:
        for key in [key for key in self._added if key[0] == system and key[2] == owner.id]:
            self._added.remove(key)

    def forget(self, system: str, guest: str) -> None:
        """The system's own mod has removed it."""
        for mod in sorted(self._adders.get((system, guest), ())):
            self._added.remove((system, guest, mod))

    def _changed(self, key: tuple[str, str, str], old: Any, new: Any) -> None:
        system, guest, mod = key
        adders = self._adders.setdefault((system, guest), set())
        if new is not None:
            adders.add(mod)
        elif len(adders) > 1:
            adders.remove(mod)
            return
        else:
            del self._adders[system, guest]
        self._tell(system, guest, new)


def _canonical(value: Any) -> str:
    """The same text for equal plain data, whichever language it came from."""
    if isinstance(value, dict):
        return "{" + ",".join(sorted(f"{key!r}:{_canonical(item)}" for key, item in value.items())) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_canonical, value)) + "]"
    return repr(int(value) if isinstance(value, float) and value.is_integer() else value)
