"""What is known of a Luanti server before it calls."""

from pathlib import Path

import hardpoint_lua
from hardpoint_plugins.bridge import GameSession
from hardpoint_plugins.luanti.mod_folder import ModFolder

_LUA = Path(hardpoint_lua.__file__).with_name("luanti")


class LuantiSession(GameSession):
    installer = ModFolder
    game_accepts = GameSession.calls_in(_LUA / "orders.lua", _LUA / "rules.lua")
