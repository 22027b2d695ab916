"""The units that DCS scripts have added before their names are free, and those that they have destroyed."""

from typing import NamedTuple

from msgspec.structs import replace

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.world import OrderFailed, UnitDestroyed, UnitSpec, World, WorldAccess, facts

DESTROY_SECONDS = 0.5


class _Held(NamedTuple):
    """A group that is not sent until the game has freed its names."""

    mod: str
    specs: list[UnitSpec]
    leaving: set[str]


class Spawns:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self.changes = 0
        self._hp = hp
        self._world: World = hp.use("world")
        self._access = access
        self._awaited = access.orders.awaited
        self._held: list[_Held] = []
        self._going: dict[str, object] = {}
        access.before_spawn(self._free_name)
        hp.on("unit_destroyed", self._went)
        hp.on("order_failed", self._failed)
        hp.on("round_started", self._start_over)

    def is_coming(self, name: str) -> bool:
        return name in self._awaited.coming or self._holder(name) is not None

    def is_going(self, name: str) -> bool:
        return name in self._going

    def coming_in(self, group: str) -> list[UnitSpec]:
        held = [spec for each in self._held for spec in each.specs]
        return [spec for spec in (*self._awaited.coming.values(), *held) if spec.group == group]

    def is_held(self, group: str) -> bool:
        return any(spec.group == group for held in self._held for spec in held.specs)

    def check_replaceable(self, names: list[str]) -> None:
        world = self._world
        for name in names:
            if name in self._awaited.coming and not world.is_waiting(name):
                raise HardpointError(f"'{name}' cannot be replaced yet, since the game is still making it.")
            if not world.is_mirrored(name):
                continue
            if not (world.can("remove") and world.can("spawn")):
                raise HardpointError(
                    f"'{name}' cannot be replaced, since a recording or a live game controls it. "
                    "On a live game, [world.allow] must let this mod remove and spawn."
                )
            if (unit := world.unit(name)) and unit.player:
                raise HardpointError(f"'{name}' cannot be replaced, since {unit.player} is in it.")

    def add(self, specs: list[UnitSpec], replaced: list[str]) -> None:
        self._keep()
        leaving = {name for name in replaced if self._world.is_mirrored(name)}
        for name in replaced:
            self.remove(name)
        if leaving:
            self._held.append(_Held(self._hp.caller() or self._hp.id, specs, leaving))
        else:
            self._send(specs)

    def destroy(self, name: str) -> float | None:
        """As in the game, the unit stays for a moment. A live game takes that moment itself."""
        world = self._world
        if self.is_coming(name) or world.is_mirrored(name):
            return 0 if self.remove(name) else None
        if name not in self._going:
            self._keep_going(name)
            order = self._going[name] = object()
            mod = self._hp.caller() or self._hp.id

            def finish() -> None:
                if self._going.get(name) is order:
                    with self._access.on_behalf_of(mod):
                        self.remove(name)

            self._hp.after(DESTROY_SECONDS, finish)
        return DESTROY_SECONDS

    def _free_name(self, name: str) -> None:
        if name in self._going:
            self.remove(name)

    def _keep_going(self, name: str) -> None:
        if self._hp.a_mod_is_starting:
            order = self._going.get(name)
            self._hp.if_start_fails(lambda: self._going.update({name: order}) if order else self._going.pop(name, None))

    def remove(self, name: str) -> bool:
        world = self._world
        if name in self._going:
            self._keep_going(name)
            del self._going[name]
        if held := self._holder(name):
            self._keep()
            held.specs[:] = [spec for spec in held.specs if spec.name != name]
            return True
        return bool(self.is_coming(name) or world.spawned_as(name) or world.is_waiting(name)) and world.remove(name)

    def activate(self, group: str) -> None:
        """Those that are held come in at once, when they are sent."""
        for held in self._held:
            held.specs[:] = [replace(spec, late=False) if spec.group == group else spec for spec in held.specs]

    def _send(self, specs: list[UnitSpec]) -> None:
        for spec in specs:
            self._world.spawn(spec)

    def _holder(self, name: str) -> _Held | None:
        return next((held for held in self._held if any(spec.name == name for spec in held.specs)), None)

    def _keep(self) -> None:
        self.changes += 1
        if self._hp.a_mod_is_starting and self._access.source_status():
            held = [each._replace(specs=list(each.specs)) for each in self._held]
            self._hp.if_start_fails(lambda: self._put_back(held))

    def _put_back(self, held: list[_Held]) -> None:
        self.changes += 1
        self._held = held

    def _went(self, event: UnitDestroyed) -> None:
        if any(event.unit in held.leaving for held in self._held):
            self._hp.post(self._send_freed)  # after any new round has been heard of

    def _send_freed(self) -> None:
        for held in [held for held in self._held if not any(map(self._world.is_mirrored, held.leaving))]:
            self._held.remove(held)
            self.changes += 1
            with self._access.on_behalf_of(held.mod):
                self._send(held.specs)

    def _failed(self, event: OrderFailed) -> None:
        if event.call == "remove":
            for held in [held for held in self._held if event.unit in held.leaving]:
                if event.unit and self._world.is_mirrored(event.unit):
                    self._give_up(held, f"'{event.unit}' could not be removed first: {event.reason}")

    def _start_over(self, event: object) -> None:
        for held in list(self._held):
            self._give_up(held, "a new round began")
        self._going.clear()

    def _give_up(self, held: _Held, reason: str) -> None:
        self._held.remove(held)
        self.changes += 1
        for spec in held.specs:
            self._access.tell(facts.Refused(held.mod, "spawn", spec.name, reason))
