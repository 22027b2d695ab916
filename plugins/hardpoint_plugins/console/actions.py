"""What the worker may ask of the frame. It has checked who is asking; each method is one action."""

from itertools import islice
from typing import Any

import msgspec

from hardpoint import HardpointError, ModInfo, PluginHandle, parse_time, suggest
from hardpoint_plugins.console.outcomes import has_fault, outcome, why_not_in_use
from hardpoint_plugins.console.printed import Printed
from hardpoint_plugins.console.protocol import Reply, Request
from hardpoint_plugins.console.timings import new_samples, summary
from hardpoint_plugins.milestones import in_lines, still_waiting
from hardpoint_plugins.world import Side, WorldAccess

READS = ("status", "stats", "menu", "settings", "why", "replay")
MOST_FLAGS = 1_000
LEFT_RECORD = "That changed something, so the replay has left the record. Going to an earlier time undoes it."


class Refusal(Exception):
    def __init__(self, status: int, problem: str) -> None:
        super().__init__(problem)
        self.status = status


class AdminActions:
    def __init__(self, hp: PluginHandle, world: WorldAccess) -> None:
        self.frames = self.worker_restarts = 0
        self.blocking = new_samples()
        self._hp = hp
        self._admin = hp.admin
        self._source_status = world.source_status
        self._flags = world.flags
        self._measured_at = 0
        self._seconds: dict[str, float] = {}
        self._ms_per_frame: dict[str, float] = {}

    def do(self, request: Request) -> Reply:
        try:
            return Reply(request.id, 200, getattr(self, request.action)(*request.arguments))
        except (Refusal, HardpointError) as error:
            return Reply(request.id, getattr(error, "status", 400), str(error))

    def do_in_replay(self, request: Request) -> Reply:
        """A request from whoever watches it, and not a recorded one."""
        if request.action not in (*READS, "eval"):
            return Reply(request.id, 409, "a replay cannot be changed. To try a mod, give --mods.")
        return self.do(
            Request(request.id, "eval_in_replay", request.arguments) if request.action == "eval" else request
        )

    def status(self) -> dict[str, Any]:
        use = self._hp.use
        world, milestones = use("world"), use("milestones")
        seats = filter(None, map(world.player, world.players()))
        return {
            "mission": self._admin.mission_name,
            "t": self._hp.now(),
            "peer": self._hp.peer,
            "peers": use("net").peers(),
            "commander": use("commander").current(),
            "mission_time": milestones.time(),
            "source": self._source_status(),
            "replay": self._admin.replay and self._admin.replay.status(),
            "mods": self._mods(),
            "refused_settings": self._admin.refused_settings(),
            "systems": self._admin.systems(),
            "milestones": milestones.all(),
            "ending": milestones.ending(),
            "flags": {name: flag.value for name, flag in islice(self._flags.items(), MOST_FLAGS)},
            "players": [{"player": unit.player, "unit": unit.name, "side": unit.side} for unit in seats],
        }

    def stats(self) -> dict[str, Any]:
        return {"frame_blocking": summary(self.blocking), "worker_restarts": self.worker_restarts}

    def reload_all(self) -> dict[str, Any]:
        self._admin.reload()
        mods = self._mods()
        # A mod that only waits for a disabled one is as the admin wants it.
        faulty = [mod for mod in mods if mod["status"] != "disabled" and has_fault(mod)]
        return outcome({"mods": mods}, *self._refused_settings(), *map(why_not_in_use, faulty))

    def reload(self, mod: str) -> dict[str, Any]:
        self._admin.reload(mod if any(each.id == mod for each in self._admin.mods()) else None)
        info = self._mod(mod)
        return outcome({"mod": info}, why_not_in_use(info), *self._refused_settings())

    def enable(self, mod: str) -> dict[str, Any]:
        info = self._set_enabled(mod, True)
        # Waiting is no failure, so that mods can be enabled in any order.
        only_waits = info["waits_for"] and not has_fault(info)
        return outcome({"mod": info}, None if only_waits else why_not_in_use(info))

    def disable(self, mod: str) -> dict[str, Any]:
        return {"mod": self._set_enabled(mod, False)}

    def settings(self, mod: str) -> dict[str, Any]:
        self._mod(mod)
        return self._admin.settings(mod).describe()

    def take_in_settings(self) -> None:
        self._admin.reload()

    def eval(self, mod: str, code: str) -> dict[str, Any]:
        self._mod(mod)
        printed = Printed()
        try:
            outcome = {"result": self._admin.evaluate(mod, code, printed.add)}
        except HardpointError as error:
            outcome = {"error": str(error)}
        return outcome | ({"output": lines} if (lines := printed.lines()) else {})

    def eval_in_replay(self, mod: str, code: str) -> dict[str, Any]:
        controls = self._admin.replay
        assert controls
        had_left = controls.status().left_record_at is not None
        reply = controls.at_prompt(lambda: self.eval(mod, code))
        if not had_left and controls.status().left_record_at is not None:
            self._admin.tell(LEFT_RECORD)
            reply["output"] = [*reply.get("output", ()), LEFT_RECORD]
        return reply

    def replay(self, action: str | None = None, speed: float | None = None, to: str | float | None = None) -> Any:
        if (controls := self._admin.replay) is None:
            raise Refusal(409, "this is no replay, so it cannot be steered. Start one with hardpoint replay --paused.")
        match action, to:
            case "pause", _:
                controls.pause()
            case "resume", _:
                controls.resume(speed)
            case "step", _:
                controls.step()
            case "goto", "failure":
                controls.go_to_failure()
            case "goto", _:
                controls.go_to(parse_time(str(to)))
        return {"replay": controls.status()}

    def milestone(self, name: str) -> dict[str, Any]:
        milestones = self._milestones_with(name)
        if ending := milestones.ending():
            raise Refusal(409, f"'{ending.milestone}' has ended the story, so no other milestone can happen.")
        if not milestones.reach(name):
            raise Refusal(409, f"'{name}' has been reached already.")
        return {"milestone": next(each for each in milestones.all() if each.name == name)}

    def why(self, name: str) -> dict[str, Any]:
        """With no name, of all that wait."""
        if not name:
            return {"lines": still_waiting(self._hp.use("milestones"), most=100) or ["No milestone is waiting."]}
        parts = self._milestones_with(name).why(name)
        return {"parts": parts, "lines": in_lines(name, parts)}

    def menu(self, player: str) -> dict[str, Any]:
        return {"items": self._hp.use("ui").menus(player)}

    def click(self, player: str, path: list[str]) -> None:
        self._hp.use("ui").click(player, path)

    def symbol(self, request: dict[str, Any]) -> None:
        if reason := self._hp.use("picture").change_symbol(request):
            raise Refusal(403, reason)

    def chat(self, side: Side, sender: str, text: str) -> None:
        self._hp.use("picture").chat(side, sender, text)

    def say(self, player: str, text: str) -> None:
        self._hp.use("picture").say(player, text)

    def _milestones_with(self, name: str) -> Any:
        milestones = self._hp.use("milestones")
        try:
            milestones.why(name)
        except HardpointError as error:
            raise Refusal(404, str(error)) from None
        return milestones

    def _set_enabled(self, mod: str, enabled: bool) -> dict[str, Any]:
        self._mod(mod)
        self._admin.set_enabled(mod, enabled)
        return self._mod(mod)

    def _refused_settings(self) -> list[str]:
        return [each.message for each in self._admin.refused_settings()]

    def _mod(self, id: str) -> dict[str, Any]:
        mods = {mod["id"]: mod for mod in self._mods()}
        if id not in mods:
            raise Refusal(404, f"there is no mod '{id}'. {suggest(id, mods)}")
        return mods[id]

    def _mods(self) -> list[dict[str, Any]]:
        mods = self._admin.mods()
        if (frames := self.frames - self._measured_at) >= 10:
            self._ms_per_frame = {mod.id: round(self._seconds_since(mod) * 1000 / frames, 4) for mod in mods}
            self._measured_at, self._seconds = self.frames, {mod.id: mod.seconds for mod in mods}
        return [msgspec.structs.asdict(mod) | {"ms_per_frame": self._ms_per_frame.get(mod.id, 0.0)} for mod in mods]

    def _seconds_since(self, mod: ModInfo) -> float:
        before = self._seconds.get(mod.id, 0.0)
        return mod.seconds - before if mod.seconds >= before else mod.seconds  # a reload starts again from 0
