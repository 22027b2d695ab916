"""The steps of saving one of a mod's settings."""

from typing import Any

from hardpoint_plugins.console.worker.frame_line import FrameLine


async def save_setting(line: FrameLine, mod: str, key: list[str], value: str | None) -> Any:
    await line.ask("settings", mod)  # an unknown mod is a 404
    await line.ask("save_setting", mod, key, value)
    await line.ask("take_in_settings")
    return await line.ask("setting_outcome", mod, key) | await line.ask("settings", mod)
