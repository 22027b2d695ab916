"""A lunar lander that mods fly. The game owns the loop, and gives Hardpoint one step of each frame.

Run `python examples/embedded_game/game.py`, and edit mods/autopilot.lua while the lander falls.
"""

import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from hardpoint import Emitted, Host, Log, MissionError, ModFailed, PluginHandle, hookimpl

FRAME_SECONDS = 1 / 20
START_HEIGHT = 100.0
GRAVITY, THRUST = 1.6, 5.0
SAFE_SPEED = 3.0


@dataclass
class Lander:
    height: float = START_HEIGHT
    speed: float = 0.0
    """Downwards."""
    fuel: float = 10.0
    throttle: float = 0.0

    def fly(self, dt: float) -> None:
        burnt = min(self.throttle * dt, self.fuel)
        self.fuel -= burnt
        self.speed += GRAVITY * dt - THRUST * burnt
        self.height = max(0.0, self.height - self.speed * dt)

    def picture(self) -> str:
        sky = " " * round(min(self.height / START_HEIGHT, 1) * 40)
        flame = "<" if self.throttle and self.fuel else " "
        return f"|{sky + flame + 'D':<42} {self.height:5.1f} m {self.speed:5.1f} m/s  fuel {self.fuel:4.1f}"


def plugin_for(lander: Lander) -> type:
    """All that mods may do to the game, as the service `lander`."""

    def set_throttle(share: float) -> None:
        lander.throttle = min(max(share, 0.0), 1.0)

    class LanderPlugin:
        @hookimpl
        def on_start(self, hp: PluginHandle) -> None:
            hp.provide("lander", {"read": lambda: asdict(lander), "set_throttle": set_throttle})

    return LanderPlugin


def show(emitted: Emitted) -> None:
    if isinstance(emitted.data, Log | ModFailed):
        print(f"\r{emitted.source}: {emitted.data.describe()}".ljust(78))


def play(folder: Path, watched: bool) -> bool:
    """Whether the lander came down in one piece."""
    lander = Lander()
    with Host.open(folder, plugins={"lander": plugin_for(lander)}, listeners=[show]) as host:
        while lander.height > 0:
            host.step(FRAME_SECONDS)
            lander.fly(FRAME_SECONDS)
            if watched:
                print(f"\r{lander.picture()}", end="", flush=True)
                time.sleep(FRAME_SECONDS)
        safe = lander.speed <= SAFE_SPEED
        host.emit("lander.down", {"safe": safe, "speed": lander.speed})
    print("\nLanded." if safe else "\nCrashed.")
    return safe


if __name__ == "__main__":
    try:
        sys.exit(0 if play(Path(__file__).parent, watched=sys.stdout.isatty()) else 1)
    except MissionError as error:
        sys.exit(str(error))
