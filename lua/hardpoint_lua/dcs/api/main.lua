-- The DCS mission scripting environment. Each file adds its area to the scripts' globals.
local api = import("api")

local AREAS = "enums language files timer mission objects groups airbases controller coalition events search "
  .. "geography messages marks menus spots actions flights net recorded"

for area in string.gmatch(AREAS, "%S+") do
  import("api_" .. area)
end

if api.hp.id == "dcs_mission" then
  api.globals.require = nil
  import("api_triggers").start()
else
  api.globals.hp = api.hp
end

return {}
