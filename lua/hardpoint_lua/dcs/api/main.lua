-- The DCS mission scripting environment. Each file adds its area to the scripts' globals.
local api = import("api")

local AREAS = [[
  enums objects/weapon_flags standard/language standard/files mission/timer mission/tables objects/units
  objects/weapons objects/ammunition objects/groups objects/airbases ai/controller objects/sensors objects/coalition
  mission/events objects/wrecks mission/engines objects/scenery objects/search mission/geography players/messages
  players/marks players/menus objects/spots players/effects mission/actions players/net gaps/recorded standard/os
  standard/packages standard/persistence players/drawn_marks standard/log gaps/lacking
]]

for area in string.gmatch(AREAS, "%S+") do
  import("api_" .. area)
end
import("api_lenient")

if api.hp.id == "dcs_mission" then
  import("api_triggers/runner").start()
else
  api.globals.hp = api.mod_hp
end

return {}
