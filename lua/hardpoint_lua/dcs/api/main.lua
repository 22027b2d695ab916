-- The DCS mission scripting environment. Each file adds its area to the scripts' globals.
local api = import("api")

local AREAS = "enums language files timer mission objects weapons groups airbases controller coalition events "
  .. "wrecks engines search "
  .. "geography messages marks menus spots effects actions net recorded"
  .. " os packages persistence player_marks"
  .. " log weapon_flags"

for area in string.gmatch(AREAS, "%S+") do
  import("api_" .. area)
end
import("api_lenient")

if api.hp.id == "dcs_mission" then
  import("api_triggers").start()
else
  api.globals.hp = api.mod_hp
end

return {}
