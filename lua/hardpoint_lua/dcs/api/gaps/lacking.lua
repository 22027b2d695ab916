-- The game's functions that are not here. They stay nil, so that a script which tests for one does without it.
-- An error from using one says so, and is counted.
local api = import("api")
local guard = import("guard")
local G, support = api.globals, api.hp.use("_dcs_scripts")

local LACKING = {
  Airbase = "getCommunicator getDescByName getForcesName getNearest getWorldID",
  Disposition = [[DriftRoute getElipsSideZones getPointHeight getPointWater getRandom getRandomIn getRandomSort
    getRouteAwayWater getRunwayPerimetr getThresholdFourZones setMarkerPoint]],
  Group = "embarking",
  Object = "cancelChoosingCargo",
  SceneryObject = "getDescByName",
  StaticObject = "chooseCargo getForcesName",
  Unit = [[LoadOnBoard OldCarrierMenuShow UnloadCargo canShipLanding checkOpenRamp disembarking getCargosOnBoard
    getCommunicator getDescentOnBoard getForcesName getFuelLowState getNearestCargosForAircraft getSeats hasCarrier
    isBroken isEffective markDisembarkingTask openRamp vtolableLA]],
  Weapon = "getForcesName",
  coalition = "add_dyn_group checkChooseCargo checkDescent getAllDescents getDescentsOnBoard remove_dyn_group",
  country = "add get next",
  debug = "debug getfenv gethook getlocal getmetatable setfenv sethook setlocal setmetatable",
  env = "crash getMode showTraining",
  log = "backup set_output set_output_rules",
  missionCommands = "doAction",
  net = [[get_coalition get_my_player_id get_server_host get_stat is_loopback_address is_private_address recv_chat
    resetJoinCooldownEndForAll resetJoinCooldownEndForPlayer set_coalition set_name set_slot trace]],
  string = "dump",
  table = "setn",
  ["trigger.action"] = "userEvent",
  ["trigger.misc"] = "addTrigger addZone",
}
local GLOBALS = "VoiceChat console doZipFile gcinfo load module newproxy"

--- The last of them that a script looked up, and where.
local sought, sought_at

local function place()
  local file, line = guard.where()
  return file and file .. ":" .. line
end

local function watch(holder, names)
  setmetatable(holder, {
    __index = function(_, key)
      if names[key] then
        sought, sought_at = names[key], place()
      end
    end,
  })
end

-- A look-up in one of Object's classes ends in Object.
local of_objects = {}
for path, list in pairs(LACKING) do
  local holder = G
  for part in string.gmatch(path, "[^.]+") do
    holder = holder[part]
  end
  local is_object = holder == G.Object or holder.parentClass_ == G.Object
  local names = is_object and of_objects or {}
  for name in string.gmatch(list, "%S+") do
    names[name] = names[name] and name or path .. "." .. name
  end
  watch(is_object and G.Object or holder, names)
end

--- The one that an error is about, if any.
local function meant(message)
  local kind, name = string.match(message, "attempt to %a+ (%a+) '([%w_]+)' %(a nil value%)$")
  if kind == "global" then
    return string.find(" " .. GLOBALS .. " ", " " .. name .. " ", 1, true) and name
  elseif sought and (name or string.find(message, "attempt to call a nil value$")) then
    local is_alias = kind == "local" or kind == "upvalue"
    return (not name or name == string.match(sought, "[^.]+$")) and (is_alias or sought_at == place()) and sought
  end
end

function guard.explain(message)
  local name = string.find(message, "a nil value", -13, true) and meant(message)
  if not name then
    return message
  end
  support.note_lacking(name, place())
  return (string.gsub(message, "attempt to .*", "the game has " .. name .. ", but Hardpoint lacks it. "
    .. "To run without it, test for it first."))
end

return {}
