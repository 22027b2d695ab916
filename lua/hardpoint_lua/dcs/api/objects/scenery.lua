-- SceneryObject. There is no map of buildings, so only those exist that the mission's zones or a script name.
local api = import("api")
local handles = import("api_objects/handles")
local events = import("api_mission/events")
local mission = import("api_mission/tables")
local guard = import("guard")
local G, hp, service = api.globals, api.hp, api.hp.use("_dcs_scenery")
local E = G.world.event
handles.class(G.SceneryObject, "SceneryObject", G.Object)

local CHECK_SECONDS = 0.5
--- One with no known place is put far from all else, in rows.
local FAR_METRES, APART_METRES, ROW = 1000000, 200, 997
local placed, heard, has_warned = {}, nil, false

local function tell_of_blows()
  for _, blow in ipairs(service.blows_after(heard)) do
    heard = heard + 1
    local record = handles.by_id[blow.id]
    if record and record.is_scenery then
      events.fire_blame(E.S_EVENT_HIT, record, blow)
      if blow.life == 0 then
        events.fire_blame(E.S_EVENT_KILL, record, blow)
        events.fire(E.S_EVENT_DEAD, { initiator = handles.for_unit(record) })
      end
    end
  end
end

local function add(id, type, x, z)
  -- As in the game, its name is its id, and a number.
  local record = { id = id, editor_id = id, name = id, type = type, kind = "static", side = 0, data = { x = x, y = z } }
  record.is_scenery, record.fixed, handles.by_id[id] = true, true, record
  function record.life()
    return service.life(id)
  end
  service.place(id, x, z)
  if not heard then
    heard = service.blow_count()
    hp.every(CHECK_SECONDS, tell_of_blows)
  end
  return record
end

--- For a handle that a script made itself, as `{ id_ = 123 }`.
function handles.unknown(id)
  if not has_warned then
    has_warned = true
    local file, line = guard.where()
    hp.warn(("%sthe scenery %d is in no zone of the mission, so it is put far off the map. To give it its place, "
      .. "right-click it in the editor and choose 'assign as'."):format(file and file .. ":" .. line .. ": " or "", id))
  end
  return add(id, "SCENERY", FAR_METRES + id % ROW * APART_METRES, FAR_METRES + math.floor(id / ROW) % ROW * APART_METRES)
end

-- The editor's "assign as" makes a zone around the object, with these properties.
for _, zone in ipairs((mission.items((mission.data.triggers or {}).zones))) do
  local properties = {}
  for _, property in ipairs((mission.items(zone.properties))) do
    properties[tostring(property.key)] = property.value
  end
  local id = tonumber(properties["OBJECT ID"])
  if id and id % 1 == 0 and not handles.by_id[id] then
    placed[#placed + 1] = add(id, tostring(properties.NAME or "SCENERY"), zone.x, zone.y)
  end
end

return { placed = placed, remove = service.remove }
