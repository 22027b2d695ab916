"""The steps of saving one of a mod's settings."""

import asyncio
from typing import Any

from hardpoint_plugins.console.worker.frame_line import FrameLine

_ONE_AT_A_TIME = asyncio.Lock()
"""Or a good value could be put back for another admin's bad one."""


async def save_setting(line: FrameLine, mod: str, key: list[str], value: str | None) -> Any:
    async with _ONE_AT_A_TIME:
        await line.ask("settings", mod)  # an unknown mod is a 404
        await line.ask("save_setting", mod, key, value)
        await line.ask("take_in_settings")
        outcome = await line.ask("setting_outcome", mod, key)
        if outcome["put_back"]:
            await line.ask("take_in_settings")
        return outcome | await line.ask("settings", mod)
