"""What the worker may ask of the frame. It has checked who is asking; each method is one action."""

from typing import Any

import msgspec

from hardpoint import HardpointError, ModInfo, PluginHandle, suggest
from hardpoint_plugins.console.timings import new_samples, summary
from hardpoint_plugins.world import Side


class Refusal(Exception):
    def __init__(self, status: int, problem: str) -> None:
        super().__init__(problem)
        self.status = status


class Actions:
    def __init__(self, hp: PluginHandle) -> None:
        self.frames = self.worker_restarts = 0
        self.blocking = new_samples()
        self._hp = hp
        self._admin = hp.admin
        self._measured_at = 0
        self._seconds: dict[str, float] = {}
        self._ms_per_frame: dict[str, float] = {}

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
            "mods": self._mods(),
            "systems": self._admin.systems(),
            "milestones": milestones.all(),
            "players": [{"player": unit.player, "unit": unit.name, "side": unit.side} for unit in seats],
        }

    def stats(self) -> dict[str, Any]:
        return {"frame_blocking": summary(self.blocking), "worker_restarts": self.worker_restarts}

    def reload_all(self) -> dict[str, Any]:
        self._admin.reload()
        return {"mods": self._mods()}

    def reload(self, mod: str) -> dict[str, Any]:
        self._admin.reload(mod if any(each.id == mod for each in self._admin.mods()) else None)
        info = self._mod(mod)
        if info["error"] and info["error"].phase != "callback":
            raise Refusal(409, info["error"].message)
        if info["status"] != "running":
            raise Refusal(409, f"{mod} is {info['status']}.")
        return {"mod": info}

    def enable(self, mod: str, enabled: bool = True) -> dict[str, Any]:
        self._mod(mod)
        self._admin.set_enabled(mod, enabled)
        return {"mod": self._mod(mod)}

    def disable(self, mod: str) -> dict[str, Any]:
        return self.enable(mod, enabled=False)

    def eval(self, mod: str, code: str) -> dict[str, Any]:
        self._mod(mod)
        try:
            return {"result": self._admin.evaluate(mod, code)}
        except HardpointError as error:
            raise Refusal(422, str(error)) from None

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
