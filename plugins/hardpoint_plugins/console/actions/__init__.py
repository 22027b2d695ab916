"""What the worker may ask of the frame. It has checked who is asking."""

from collections.abc import Callable
from typing import Any

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.console.actions.mods import ModActions
from hardpoint_plugins.console.actions.players import PlayerActions
from hardpoint_plugins.console.actions.replay import ReplayActions
from hardpoint_plugins.console.actions.rules import RulesInForce
from hardpoint_plugins.console.actions.story import StoryActions
from hardpoint_plugins.console.protocol import AdminRequest, Reply
from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.timings import new_samples, summary
from hardpoint_plugins.world import WorldAccess

_Actions = dict[str, Callable[..., Any]]


class AdminActions:
    def __init__(self, hp: PluginHandle, world: WorldAccess) -> None:
        self.frames = self.worker_restarts = 0
        self.blocking = new_samples()
        self._hp = hp
        self._source_status = world.source_status
        self._mods = mods = ModActions(hp, lambda: self.frames)
        self._story = story = StoryActions(hp, world)
        self._players = players = PlayerActions(hp, world)
        self._rules = RulesInForce(hp, world)
        self._replay = replay = ReplayActions(hp.admin)
        self.reads = _by_name(
            self.status, self.stats, mods.settings, mods.about_mod, story.why, story.story, story.graph,
            players.menu, players.kick_outcome, replay.replay, replay.failures,
        )  # fmt: skip
        self.changes = _by_name(
            mods.reload_all, mods.reload, mods.enable, mods.disable, mods.take_in_settings, mods.eval,
            story.milestone, story.flag,
            players.click, players.symbol, players.chat, players.say, players.message, players.kick,
        )  # fmt: skip
        """Journals keep these by name."""

    def do(self, request: AdminRequest) -> Reply:
        action = self.reads.get(request.action) or self.changes[request.action]
        try:
            return Reply(request.id, 200, action(*request.arguments))
        except (Refusal, HardpointError) as error:
            return Reply(request.id, getattr(error, "status", 400), str(error))

    def do_in_replay(self, request: AdminRequest) -> Reply:
        """A request from whoever watches it, and not a recorded one."""
        if request.action == "eval":
            return self._replay.at_prompt(lambda: self.do(request))
        if request.action not in self.reads:
            return Reply(request.id, 409, "a replay cannot be changed. To try a mod, give --mods.")
        return self.do(request)

    def status(self) -> dict[str, Any]:
        hp, admin = self._hp, self._hp.admin
        return {
            "mission": admin.mission_name,
            "t": hp.now(),
            "peer": hp.peer,
            "peers": hp.use("net").peers(),
            "commander": hp.use("commander").current(),
            "source": self._source_status(),
            "replay": admin.replay and admin.replay.status(),
            "mods": self._mods.all(),
            "refused_settings": admin.refused_settings(),
            "systems": admin.systems(),
            "rules": self._rules.listed(),
            **self._story.status(),
            **self._players.status(),
        }

    def stats(self) -> dict[str, Any]:
        return {"frame_blocking": summary(self.blocking), "worker_restarts": self.worker_restarts}


def _by_name(*actions: Callable[..., Any]) -> _Actions:
    return {action.__name__: action for action in actions}
