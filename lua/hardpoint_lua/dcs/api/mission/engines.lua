-- The events of simulated aircraft's engines.
local api = import("api")
local answers = import("services").front("_dcs_world")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local events = import("api_mission/events")
local airbases = import("api_objects/airbases")
local hp, world, view, E = api.hp, api.hp.use("world"), api.hp.use("_dcs_world"), api.globals.world.event

local SHUTDOWN_SECONDS = 30
local COLD = { TakeOffParking = true, TakeOffGround = true }
--- The aircraft that stand with their engines off.
local cold, timer = {}, nil

--- One starts when it is first seen to move, whichever mod told it to.
local function look()
  local units = cold
  cold = {}
  for _, unit in ipairs(units) do
    if not unit.ended and view.is_under_way(unit.name) then
      unit.engine_is_off = false
      events.fire(E.S_EVENT_ENGINE_STARTUP, { initiator = handles.for_unit(unit), place = airbases.near(unit) })
    elseif not unit.ended and entities.live(unit) then
      cold[#cold + 1] = unit
    end
  end
  if timer and not cold[1] then
    timer:cancel()
    timer = nil
  end
end

local function watch(unit)
  cold[#cold + 1], unit.engine_is_off = not unit.engine_is_off and unit or nil, true
  timer = timer or hp.every(1, look)
end

local function starts_cold(unit)
  local first = unit and entities.flies(unit) and not unit.seat and (unit.group.points or {})[1]
  return first and COLD[first.type] and entities.live(unit) and not world.is_mirrored(unit.name)
end

for _, unit in ipairs(entities.unit_list) do
  if starts_cold(unit) and not answers.ask("in_air", unit.name) then
    watch(unit)
  end
end

hp.on("unit_spawned", function(event)
  local unit = entities.units[event.unit]
  if starts_cold(unit) then
    watch(unit)
    hp.after(0, look)
  end
end)

hp.on("unit_landed", function(event)
  local unit = not world.is_mirrored(event.unit) and entities.adopt(event.unit)
  if not unit then
    return
  end
  local place = airbases.near(unit)
  hp.after(SHUTDOWN_SECONDS, function()
    if not (unit.ended or unit.engine_is_off) and view.is_parked(unit.name) then
      events.fire(E.S_EVENT_ENGINE_SHUTDOWN, { initiator = handles.for_unit(unit), place = place })
      watch(unit)
    end
  end)
end)

return {}
