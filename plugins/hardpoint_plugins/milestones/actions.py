"""Does what an entry says, when it is reached."""

from collections.abc import Callable

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.milestones.needs import Needs, listed, world_calls
from hardpoint_plugins.milestones.records import Entry, MessageAction, SmokeAction, SoundAction
from hardpoint_plugins.milestones.timeline import Timeline
from hardpoint_plugins.ui import Audience, MessageOptions, Ui
from hardpoint_plugins.world import World, WorldAccess


class MilestoneActions:
    def __init__(self, hp: PluginHandle, access: WorldAccess, timeline: Timeline) -> None:
        self._timeline = timeline
        self._hp = hp
        self._access = access
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")

    def change_world(self, entry: Entry, mod: str, late: float, done_before: bool) -> None:
        """As of `late` seconds ago. A live game still has what an earlier run of this host did to it."""
        world, calls = self._world, list(world_calls(entry))
        if not calls:
            return
        is_in_game = done_before and self._access.source_status() is not None
        needs = Needs(self._access.own_units, self._timeline.in_order()) if is_in_game else None
        groups = filter(None, map(world.group, listed(entry.activate)))
        named = [*(unit for group in groups for unit in group.units), *(spec.name for spec in listed(entry.spawn))]
        newcomers = [name for name in named if not world.unit(name)]
        with self._access.on_behalf_of(mod):
            for call, *args in calls:
                if not (needs and needs.goes_to_game(call, args[0]) and world.can(call)):
                    self._attempt(entry, call, getattr(world, call), *args)
        if late > 0:
            self._access.skip(late, dict.fromkeys([*newcomers, *entry.route]))

    def tell_players(self, entry: Entry) -> None:
        if message := entry.message:
            said = MessageAction(text=message) if isinstance(message, str) else message
            options = MessageOptions(said.side, said.player, said.duration)
            self._attempt(entry, "message", self._ui.message, said.text, options)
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
