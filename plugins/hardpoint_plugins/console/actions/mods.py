"""The admin's work on mods."""

from collections.abc import Callable
from typing import Any

import msgspec

from hardpoint import HardpointError, ModInfo, PluginHandle, suggest
from hardpoint_plugins.console.actions.outcomes import has_fault, outcome, why_not_in_use
from hardpoint_plugins.console.actions.printed import Printed
from hardpoint_plugins.console.refusal import Refusal


class ModActions:
    def __init__(self, hp: PluginHandle, frames: Callable[[], int]) -> None:
        self._admin = hp.admin
        self._frames = frames
        self._measured_at = 0
        self._seconds: dict[str, float] = {}
        self._ms_per_frame: dict[str, float] = {}

    def all(self) -> list[dict[str, Any]]:
        mods = self._admin.mods()
        if (frames := self._frames() - self._measured_at) >= 10:
            self._ms_per_frame = {mod.id: round(self._seconds_since(mod) * 1000 / frames, 4) for mod in mods}
            self._measured_at, self._seconds = self._frames(), {mod.id: mod.seconds for mod in mods}
        return [msgspec.structs.asdict(mod) | {"ms_per_frame": self._ms_per_frame.get(mod.id, 0.0)} for mod in mods]

    def about_mod(self, mod: str) -> object:
        self._mod(mod)
        return self._admin.about(mod)

    def reload_all(self) -> dict[str, Any]:
        self._admin.reload()
        mods = self.all()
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

    def _set_enabled(self, mod: str, enabled: bool) -> dict[str, Any]:
        self._mod(mod)
        self._admin.set_enabled(mod, enabled)
        return self._mod(mod)

    def _refused_settings(self) -> list[str]:
        return [each.message for each in self._admin.refused_settings()]

    def _mod(self, id: str) -> dict[str, Any]:
        mods = {mod["id"]: mod for mod in self.all()}
        if id not in mods:
            raise Refusal(404, f"there is no mod '{id}'. {suggest(id, mods)}")
        return mods[id]

    def _seconds_since(self, mod: ModInfo) -> float:
        before = self._seconds.get(mod.id, 0.0)
        return mod.seconds - before if mod.seconds >= before else mod.seconds  # a reload starts again from 0
