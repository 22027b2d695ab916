-- The DCS mission scripting environment. Each file adds its area to the scripts' globals.
local api = import("api")

local AREAS = [[enums weapon_flags language files timer mission objects weapons ammunition groups airbases controller
  sensors coalition events wrecks engines scenery search geography messages marks menus spots effects actions net
  recorded os packages persistence player_marks log lacking]]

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
