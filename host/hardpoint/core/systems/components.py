"""A system's components. They live in the language of the mod that made the system, so none cross per frame."""

from collections.abc import Callable, Hashable
from typing import Any, Protocol

from hardpoint.core.errors import Place
from hardpoint.core.faults import place_of


class Job(Protocol):
    """What the host needs of a system, in either language. Guests are components from other mods."""

    def update(self, dt: float) -> None: ...
    def admit(self, guest: str, component: Any) -> None: ...
    def dismiss(self, guest: str) -> None: ...
    def count(self) -> int: ...
    def diagnose(self) -> Any: ...


class PythonJob:
    def __init__(
        self,
        function: Callable[[Any, float], object],
        diagnostics: Callable[[Any], object] | None,
        guest_removed: Callable[[str], None],
    ) -> None:
        self._function = function
        self._diagnostics = diagnostics
        self._guest_removed = guest_removed
        self._components: dict[Hashable, Any] = {}
        self._own: set[Hashable] = set()
        self._guest_keys: dict[str, Hashable] = {}
        self._guest_names: dict[Hashable, str] = {}
        self._listed: tuple[Any, ...] | None = ()

    def add(self, component: Any) -> None:
        self._own.add(key := _identity(component))
        self._components.setdefault(key, component)
        self._listed = None

    def remove(self, component: Any) -> None:
        self._own.discard(key := _identity(component))
        self._components.pop(key, None)
        self._listed = None
        if key in self._guest_names:
            self._guest_removed(self._guest_names[key])

    def update(self, dt: float) -> None:
        # A fixed list, so that adding or removing during the update disturbs nothing.
        if self._listed is None:
            self._listed = tuple(self._components.values())
        self._function(self._listed, dt)

    def admit(self, guest: str, component: Any) -> None:
        if guest not in self._guest_keys:
            self._guest_keys[guest] = key = _identity(component)
            self._guest_names[key] = guest
            self._components.setdefault(key, component)
            self._listed = None

    def dismiss(self, guest: str) -> None:
        if guest in self._guest_keys:
            key = self._guest_keys.pop(guest)
            self._guest_names.pop(key, None)
            if key not in self._own:
                self._components.pop(key, None)
                self._listed = None

    def count(self) -> int:
        return len(self._components)

    def diagnose(self) -> Any:
        return self._diagnostics(tuple(self._components.values())) if self._diagnostics else None

    def defined_at(self) -> Place | None:
        return place_of(self._function)


def _identity(component: Any) -> Hashable:
    """As in a Lua table: text and numbers are the same if equal, containers only if they are one object."""
    try:
        return (hash(component), component)
    except TypeError:
        return id(component)
