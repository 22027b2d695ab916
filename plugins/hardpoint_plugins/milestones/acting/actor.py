"""Does what an entry says, each time that it happens."""

from collections.abc import Callable
from typing import Any, NamedTuple

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.milestones.acting.last_changes import LastChanges
from hardpoint_plugins.milestones.acting.panels import StoryPanels
from hardpoint_plugins.milestones.acting.permissions import CallsToGame
from hardpoint_plugins.milestones.entries.actions import amounts, declared_calls, listed, world_calls
from hardpoint_plugins.milestones.entries.braces import filled
from hardpoint_plugins.milestones.entries.calls import GameCalls, arguments_for
from hardpoint_plugins.milestones.entries.conditions import repeats
from hardpoint_plugins.milestones.entries.draws import drawn_actions
from hardpoint_plugins.milestones.history import Occurrence
from hardpoint_plugins.milestones.records import (
    Actions,
    Entry,
    MessageAction,
    MilestoneReached,
    PanelAction,
    SmokeAction,
    SoundAction,
)
from hardpoint_plugins.milestones.timeline import Timeline
from hardpoint_plugins.ui import Audience, MessageOptions, Ui
from hardpoint_plugins.world import UnitSpec, World, WorldAccess


class Turn(NamedTuple):
    """One time of a milestone's, as this host comes to do it."""

    entry: Entry
    occurrence: Occurrence
    event: MilestoneReached
    late: float
    """Seconds by which the world has moved on since."""
    done_before: bool
    """By an earlier run of this host. A live game still has what that did to it."""
    missed: bool
    """It was decided while this peer was away."""


class MilestoneActions:
    def __init__(self, hp: PluginHandle, access: WorldAccess, timeline: Timeline, calls: GameCalls | None) -> None:
        self.last_changes = LastChanges(access)
        self.panels = StoryPanels(hp, access)
        self.warned: set[tuple[str, str]] = set()
        """A milestone that repeats says each thing once."""
        self._hp, self._access, self._timeline, self._calls = hp, access, timeline, calls
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")

    def do(self, turn: Turn) -> None:
        entry, occurrence = turn.entry, turn.occurrence
        mod = self._timeline.mod_of(entry)
        still_there, occurrence.traces = set(occurrence.traces), []
        for written in drawn_actions(entry, occurrence):
            actions = filled(written, occurrence.fields | {"n": occurrence.n})
            if not turn.event.catch_up:
                self._tell_players(entry, actions)
            with self._access.on_behalf_of(mod):
                spawned = self._change_world(turn, actions)
                for name in spawned if turn.missed and repeats(entry) else ():
                    if ("spawn", name) not in still_there:
                        self._attempt(entry, "spawn", self._world.remove, name)
                for flag, more in () if self._is_in_game(turn) else amounts(actions.add_flag).items():
                    self._attempt(entry, "add_flag", self._world.set_flag, flag, self._world.flag(flag) + more)
            panels = PanelAction(text=actions.panel) if isinstance(actions.panel, str) else actions.panel
            for panel in listed(panels):
                self._show(turn, panel)
            for name, given in () if turn.missed else declared_calls(actions):
                self._attempt(entry, f"call {name}", self._call, mod, name, given)
            if actions.run and not (turn.done_before and self._hp.remembers(mod)):
                actions.run(turn.event)

    def _change_world(self, turn: Turn, actions: Actions) -> list[str]:
        """Gives the units that it spawned."""
        world, entry, calls = self._world, turn.entry, list(world_calls(actions))
        if not calls:
            return []
        to_game = CallsToGame(self._access, self._timeline.in_order()) if self._is_in_game(turn) else None
        groups = filter(None, map(world.group, listed(actions.activate)))
        named = [*(unit for group in groups for unit in group.units), *(spec.name for spec in listed(actions.spawn))]
        newcomers, spawned = [name for name in named if not world.unit(name)], []
        for call, subject, *more in calls:
            name = subject.name if isinstance(subject, UnitSpec) else subject
            is_live = self._access.is_present(name)
            if turn.missed and repeats(entry) and call in ("route", "remove") and not is_live:
                continue  # its spawn has been forgotten
            if to_game and to_game.includes(call, subject) and world.can(call):
                pass
            elif call == "spawn" and is_live and repeats(entry):
                if not turn.missed:
                    advice = f'To get a new unit each time, put {{n}} in its name: "{name} {{n}}".'
                    self._warn(entry, "spawn", f"'{name}' is still live. {advice}")
                continue
            elif self._attempt(entry, call, getattr(world, call), subject, *more) and call == "spawn":
                spawned.append(name)
            if repeats(entry) and call != "set_flag":
                self.last_changes.note(turn.occurrence, call, name)
        if turn.late > 0:
            self._access.skip(turn.late, dict.fromkeys([*newcomers, *actions.route]))
        return spawned

    def _is_in_game(self, turn: Turn) -> bool:
        return turn.done_before and self._access.source_status() is not None

    def _tell_players(self, entry: Entry, actions: Actions) -> None:
        if message := actions.message:
            said = MessageAction(text=message) if isinstance(message, str) else message
            if self._has_player(entry, "message", said):
                options = MessageOptions(said.side, said.player, said.duration)
                self._attempt(entry, "message", self._ui.message, said.text, options)
        for smoke in listed(actions.smoke):
            self._attempt(entry, "smoke", self._light, smoke)
        if actions.sound:
            sound = SoundAction(file=actions.sound) if isinstance(actions.sound, str) else actions.sound
            if self._has_player(entry, "sound", sound):
                self._attempt(entry, "sound", self._ui.sound, sound.file, Audience(sound.side, sound.player))

    def _show(self, turn: Turn, panel: PanelAction) -> None:
        entry, owner = turn.entry, self._timeline.owner_of[turn.entry.name]
        if self._has_player(entry, "panel", panel):
            self._attempt(entry, "panel", self.panels.show, owner, panel)
            if repeats(entry) and not panel.player:
                self.last_changes.note(turn.occurrence, "panel", f"{owner} {panel.key} {panel.side}")

    def _has_player(self, entry: Entry, action: str, audience: Audience) -> bool:
        if audience.player == "":
            self._warn(entry, action, "the field that names its player was empty.")
        return audience.player != ""

    def _light(self, smoke: SmokeAction) -> None:
        self._hp.after(smoke.seconds, self._ui.smoke(smoke.position, smoke.color).cancel)

    def _call(self, mod: str, name: str, given: tuple[Any, ...]) -> None:
        assert self._calls  # or the table was refused
        self._calls.make(mod, name, arguments_for(self._calls, name, given))

    def _attempt(self, entry: Entry, action: str, call: Callable[..., object], *args: object) -> bool:
        """One action that cannot be done does not stop the rest."""
        try:
            call(*args)
        except HardpointError as error:
            self._warn(entry, action, str(error))
            return False
        return True

    def _warn(self, entry: Entry, action: str, reason: str) -> None:
        if (entry.name, action) not in self.warned:
            self._hp.warn(f"the {action} of the milestone '{entry.name}' did nothing: {reason}")
        if repeats(entry):
            self.warned.add((entry.name, action))
