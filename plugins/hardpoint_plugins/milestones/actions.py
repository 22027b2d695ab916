"""Does what an entry says, when it is reached."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.milestones.records import Entry, MessageAction, SmokeAction, SoundAction
from hardpoint_plugins.ui import Audience, MessageOptions, Ui
from hardpoint_plugins.world import World, WorldAccess

T = TypeVar("T")


def listed(value: T | tuple[T, ...]) -> tuple[T, ...]:
    """An action takes one thing or a list of them."""
    return value if isinstance(value, tuple) else (value,)


class Actions:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self._hp = hp
        self._access = access
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")

    def change_world(self, entry: Entry, mod: str, late: float, done_before: bool) -> None:
        """As of `late` seconds ago. A live game still has what an earlier run of this host did to it."""
        world, calls = self._world, list(_lasting(entry))
        if not calls:
            return
        in_game = done_before and self._access.source_status() is not None
        groups = filter(None, map(world.group, listed(entry.activate)))
        named = [*(unit for group in groups for unit in group.units), *(spec.name for spec in listed(entry.spawn))]
        newcomers = [name for name in named if not world.unit(name)]
        with self._access.on_behalf_of(mod):
            for call, *args in calls:
                if not (in_game and world.can(call)):
                    self._attempt(entry, call, getattr(world, call), *args)
        if late > 0:
            self._access.skip(late, dict.fromkeys([*newcomers, *entry.route]))

    def tell_players(self, entry: Entry) -> None:
        if message := entry.message:
            said = MessageAction(text=message) if isinstance(message, str) else message
            self._ui.message(said.text, MessageOptions(said.side, said.player, said.duration))
        for smoke in listed(entry.smoke):
            self._attempt(entry, "smoke", self._light, smoke)
        if entry.sound:
            sound = SoundAction(file=entry.sound) if isinstance(entry.sound, str) else entry.sound
            self._attempt(entry, "sound", self._ui.sound, sound.file, Audience(sound.side, sound.player))

    def _light(self, smoke: SmokeAction) -> None:
        self._hp.after(smoke.seconds, self._ui.smoke(smoke.position, smoke.color).cancel)

    def _attempt(self, entry: Entry, action: str, call: Callable[..., object], *args: object) -> None:
        """One action that cannot be done does not stop the rest."""
        try:
            call(*args)
        except HardpointError as error:
            self._hp.warn(f"the {action} of the milestone '{entry.name}' did nothing: {error}")


def _lasting(entry: Entry) -> Iterator[tuple[Any, ...]]:
    """Each is a `world` call and its arguments."""
    yield from (("activate", group) for group in listed(entry.activate))
    yield from (("spawn", spec) for spec in listed(entry.spawn))
    yield from (("route", unit, waypoints) for unit, waypoints in entry.route.items())
    yield from (("remove", unit) for unit in listed(entry.remove))
    flags = entry.set_flag if isinstance(entry.set_flag, dict) else dict.fromkeys(listed(entry.set_flag), 1)
    yield from (("set_flag", flag, float(value)) for flag, value in flags.items())
