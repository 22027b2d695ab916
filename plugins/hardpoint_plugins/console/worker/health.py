"""Judges the host by its latest vitals. It asks the frame nothing, so it answers at once when that is frozen."""

import time

from hardpoint_plugins.console.protocol import Vitals

FROZEN_SECONDS, FROZEN_TICKS = 5.0, 3
RESTARTING = "the host has crashed, and is being started again."


class Health:
    def __init__(self) -> None:
        self.vitals: Vitals | None = None
        self.has_died = False
        self._heard_at = time.monotonic()

    def hear(self, vitals: Vitals) -> None:
        self.vitals, self._heard_at, self.has_died = vitals, time.monotonic(), False

    def silent_seconds(self) -> float:
        return time.monotonic() - self._heard_at

    def frozen(self) -> bool:
        tick_seconds = self.vitals.tick_seconds if self.vitals else 0
        return self.has_died or self.silent_seconds() > max(FROZEN_SECONDS, FROZEN_TICKS * tick_seconds)

    def problems(self) -> list[str]:
        """None, for a healthy host."""
        if self.has_died:
            return [RESTARTING]
        if (vitals := self.vitals) is None:
            return ["no frame has run yet."]
        problems = []
        if self.frozen():
            problems.append(f"no frame has run for {self.silent_seconds():.0f} s.")
        for mod in vitals.mods:
            if mod.status not in ("running", "disabled"):
                problems.append(_sentence(f"the mod {mod.id} is not running ({mod.status})", mod.problem))
        if (source := vitals.source) and not source.up:
            problems.append(_sentence(f"the source {source.address} is {source.state}", source.problem))
            if source.silent_seconds:
                problems.append(f"nothing has been heard from {source.address} for {source.silent_seconds} s.")
        return problems


def _sentence(what: str, why: str) -> str:
    return f"{what}: {why}" if why else f"{what}."
