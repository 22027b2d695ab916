-- Take-off and landing events, for aircraft that leave or reach the ground.
local api = import("api")
local entities = import("api_entities")
local events = import("api_events")
local G = api.globals
local E, in_air, point_of, airbases = G.world.event, G.Object.inAir, G.Object.getPoint, G.world.getAirbases

local CHECK_SECONDS, AIRBASE_METRES = 1, 3000

local function airbase_at(point)
  local nearest, least = nil, AIRBASE_METRES
  for _, base in ipairs(airbases()) do
    local at = point_of(base)
    local distance = math.sqrt((at.x - point.x) ^ 2 + (at.z - point.z) ^ 2)
    if distance < least then
      nearest, least = base, distance
    end
  end
  return nearest
end

local function check()
  for _, unit in ipairs(entities.unit_list) do
    local was = unit.flying
    unit.flying = nil
    if unit.live and entities.flies(unit) then
      local handle = entities.unit_handle(unit)
      unit.flying = in_air(handle)
      if was ~= nil and was ~= unit.flying then
        local id = unit.flying and E.S_EVENT_TAKEOFF or E.S_EVENT_LAND
        events.fire(id, { initiator = handle, place = airbase_at(point_of(handle)) })
      end
    end
  end
end

check()
api.hp.every(CHECK_SECONDS, check)

return {}
