"""All that is declared for one mission: the built-in games' own, and the files that `bridge.apis` lists."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hardpoint import BadValue, PluginHandle, read_toml, reserved_ids
from hardpoint_plugins.bridge.declared.calls import DeclaredCalls
from hardpoint_plugins.bridge.declared.declaration import ApiDeclaration
from hardpoint_plugins.world import WorldAccess


def read_listed(files: Iterable[Path]) -> list[ApiDeclaration]:
    """A mission's own. Raises `MissionError` at the line of the first fault."""
    taken = set(reserved_ids())

    class Listed(ApiDeclaration, frozen=True):
        def __post_init__(self) -> None:
            super().__post_init__()
            if self.service in taken:
                raise BadValue(
                    f"is '{self.service}', which a plugin or another declaration has; choose another", "service"
                )
            taken.add(self.service)

    return [read_toml(file, Listed) for file in files]


class Declared:
    def __init__(self, built_in: Iterable[Path], listed: Iterable[Path]) -> None:
        self.listed = read_listed(listed)
        every = [*(read_toml(file, ApiDeclaration) for file in built_in), *self.listed]
        self.calls = {f"{each.service}.{name}": call for each in every for name, call in each.calls.items()}
        self.events = {f"{each.service}.{name}": event for each in every for name, event in each.events.items()}

    def start(self, hp: PluginHandle, access: WorldAccess) -> None:
        self.caller = DeclaredCalls(hp, access, self.calls)
        for name, event in self.events.items():
            hp.declare_event(event.record(name))

    def functions(self, provider: PluginHandle, service: str) -> dict[str, Any]:
        names = [name for name in self.calls if name.startswith(f"{service}.")]
        return {name.partition(".")[2]: self.caller.function(provider, name) for name in names}
