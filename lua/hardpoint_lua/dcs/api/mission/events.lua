-- `world`'s event handlers, fed by the host's own events.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local airbases = import("api_objects/airbases")
local weapons = import("api_objects/weapons")
local G, hp, world = api.globals, api.hp, api.hp.use("world")
local E = G.world.event

local events = {}
local added, handlers_added = setmetatable({}, { __mode = "k" }), 0
--- By name, the units that a script has replaced, whose last events are still to come.
local leaving = {}

G.world.eventHandlers = {}

function G.world.addEventHandler(handler)
  handlers_added = handlers_added + 1
  G.world.eventHandlers[handler], added[handler] = handler, handlers_added
end

function G.world.removeEventHandler(handler)
  G.world.eventHandlers[handler] = nil
end

-- In the order that they were added. The game's is not fixed, but runs must repeat.
local function handlers_in_order()
  local handlers = {}
  for _, handler in pairs(G.world.eventHandlers) do
    handlers[#handlers + 1] = handler
  end
  table.sort(handlers, function(a, b)
    return (added[a] or 0) < (added[b] or 0)
  end)
  return handlers
end

function G.world.onEvent(event)
  for _, handler in ipairs(handlers_in_order()) do
    api.attempt(handler.onEvent, handler, event)
  end
end

--- What an event says of an object in plain values, which outlast it.
local function data_of(object)
  local record = object and handles.record_of(object)
  return record and {
    unit_name = tostring(record.name),
    unit_type = record.type,
    coalition = record.side,
    object_category = G.Object.getCategory(object),
    object_id = record.id,
    mission_id = tostring(record.editor_id),
  }
end

local function complete(id, event)
  local is_mark = id >= E.S_EVENT_MARK_ADDED and id <= E.S_EVENT_MARK_REMOVED
  event.id, event.time = id, is_mark and G.timer.getAbsTime() or hp.now()
  event.initiator_data, event.target_data = data_of(event.initiator), data_of(event.target)
  return event
end

function events.fire(id, event)
  complete(id, event)
  api.attempt(G.world.onEvent, event)
end

local function fire_for(unit, ...)
  for _, id in ipairs({ ... }) do
    events.fire(id, { initiator = handles.for_unit(unit) })
  end
end

--- A script has put another unit in this one's place.
function events.replace(unit)
  if unit.seen_live and not unit.ended then
    leaving[unit.name] = leaving[unit.name] or {}
    table.insert(leaving[unit.name], unit)
  end
  entities.retire(unit)
end

--- The unit that an event means, which may be dead by now.
local function named(name)
  if name then
    return leaving[name] and leaving[name][1] or entities.adopt(name) or entities.units[name]
  end
end

--- Scripts expect a shooter or a weapon in these, so damage with neither is not told.
function events.fire_blame(id, target, event)
  if not (event.by or event.weapon) then
    return
  end
  local shooter = named(event.by)
  events.fire(id, {
    initiator = handles.for_unit(shooter),
    target = handles.for_unit(target),
    weapon = weapons.blamed(event.weapon, shooter),
    weapon_name = event.weapon,
  })
end

hp.on("weapon_fired", function(event)
  local shooter = named(event.by)
  local weapon = weapons.new(event.weapon, shooter, named(event.target), event.id)
  local initiator, target = handles.for_unit(shooter), G.Weapon.getTarget(weapon)
  if weapons.is_burst(weapon) then
    events.fire(E.S_EVENT_SHOOTING_START, { initiator = initiator, target = target, weapon_name = event.weapon })
    events.fire(E.S_EVENT_SHOOTING_END, { initiator = initiator, weapon_name = event.weapon })
  else
    events.fire(E.S_EVENT_SHOT, { initiator = initiator, weapon = weapon, weapon_name = event.weapon })
  end
end)

hp.on("unit_hit", function(event)
  local unit = named(event.unit)
  if unit and event.life == 0 then
    unit.fatal_hit = event -- told with its death, which says where it was
  elseif unit then
    events.fire_blame(E.S_EVENT_HIT, unit, event)
  end
end)

local AT_AN_AIRBASE = { [E.S_EVENT_TAKEOFF] = E.S_EVENT_RUNWAY_TAKEOFF, [E.S_EVENT_LAND] = E.S_EVENT_RUNWAY_TOUCH }

for name, id in pairs({ unit_took_off = E.S_EVENT_TAKEOFF, unit_landed = E.S_EVENT_LAND }) do
  hp.on(name, function(event)
    local unit = named(event.unit)
    if unit and not hp.use("_dcs_world").is_going(event.unit) then -- scripts hear no more of what they destroyed
      local place = event.place and G.Airbase.getByName(event.place) or airbases.near(unit)
      if place then
        events.fire(AT_AN_AIRBASE[id], { initiator = handles.for_unit(unit), place = place })
      end
      events.fire(id, { initiator = handles.for_unit(unit), place = place })
    end
  end)
end

hp.on("unit_spawned", function(event)
  local unit = not leaving[event.unit] and entities.adopt(event.unit)
  if unit then
    fire_for(unit, E.S_EVENT_BIRTH)
  end
end)

hp.on("unit_destroyed", function(event)
  local queue = leaving[event.unit]
  local unit = queue and table.remove(queue, 1) or entities.units[event.unit]
  leaving[event.unit] = queue and queue[1] and queue
  if not unit or (unit.ended and not queue) then
    return
  end
  local at, hit = event.position, unit.fatal_hit
  unit.pose = { at.x, at.y, at.z, 0, 0, 0, unit.pose and unit.pose[7] or 0 }
  unit.seen_live, unit.fatal_hit, unit.leaving_player = false, nil, event.player
  if not unit.seat then
    entities.retire(unit)
  end
  if event.reason ~= "destroyed" then
    unit.was_removed = unit.ended
    return
  end
  unit.is_wreck = unit.kind == "static"
  if hit then
    events.fire_blame(E.S_EVENT_HIT, unit, hit)
  end
  if event.by then
    events.fire_blame(E.S_EVENT_KILL, unit, event)
  end
  fire_for(unit, E.S_EVENT_UNIT_LOST)
  if entities.flies(unit) then
    local in_air = at.y - world.height(at.x, at.z) > 1
    local ejects = unit.kind == "plane" and in_air and hp.use("_dcs_world").simulates()
      and hp.use("_dcs_scripts").ejects(unit.name)
    fire_for(unit, ejects and E.S_EVENT_EJECTION or E.S_EVENT_PILOT_DEAD, E.S_EVENT_CRASH)
  else
    fire_for(unit, E.S_EVENT_DEAD)
  end
end)

-- Scripts build a player's menus on these events, so those who sat down before a reload are announced again.
local unannounced = {}
for _, player in ipairs(world.players()) do
  unannounced[player] = true
end

hp.after(0, function()
  for _, player in ipairs(world.players()) do
    if unannounced[player] then
      fire_for(entities.adopt(world.player(player).name), E.S_EVENT_BIRTH, E.S_EVENT_PLAYER_ENTER_UNIT)
    end
  end
end)

hp.on("player_joined", function(event)
  local unit = entities.adopt(event.unit)
  unannounced[event.player] = nil
  if unit then
    fire_for(unit, E.S_EVENT_PLAYER_ENTER_UNIT)
  end
end)

hp.on("player_left", function(event)
  local unit = entities.units[event.unit]
  if unit then
    unit.leaving_player = event.player
    fire_for(unit, E.S_EVENT_PLAYER_LEAVE_UNIT)
    unit.leaving_player = nil
  end
end)

hp.on("stop", function()
  events.fire(E.S_EVENT_MISSION_END, {})
end)

function G.world.getPlayer()
  local player = world.players()[1]
  return player and handles.for_unit(entities.adopt(world.player(player).name))
end

return events
