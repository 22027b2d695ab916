-- `world`'s event handlers, fed by the host's own events.
local api = import("api")
local entities = import("api_entities")
local G, hp, world = api.globals, api.hp, api.hp.use("world")
local E = G.world.event

local events = {}
local added, handlers_added = setmetatable({}, { __mode = "k" }), 0
--- By name, the units that a script has taken out of the world, whose events are still to come.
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
function G.world.onEvent(event)
  local handlers = {}
  for _, handler in pairs(G.world.eventHandlers) do
    handlers[#handlers + 1] = handler
  end
  table.sort(handlers, function(a, b)
    return (added[a] or 0) < (added[b] or 0)
  end)
  for _, handler in ipairs(handlers) do
    api.attempt(handler.onEvent, handler, event)
  end
end

function events.fire(id, event)
  event.id, event.time = id, hp.now()
  api.attempt(G.world.onEvent, event)
end

local function fire_for(unit, ...)
  for _, id in ipairs({ ... }) do
    events.fire(id, { initiator = entities.unit_handle(unit) })
  end
end

--- Take a unit out of the world. Unless it was `killed`, scripts hear nothing of it, as in the game.
function events.remove(unit, killed)
  if not unit or unit.airbase or not entities.exists(unit) then
    return
  elseif unit.live then
    entities.pose(unit)
    if world.is_mirrored(unit.name) then
      world.destroy(unit.name) -- which refuses, and warns once
      return
    end
    leaving[unit.name] = leaving[unit.name] or {}
    table.insert(leaving[unit.name], { unit = unit, killed = killed })
    world.destroy(unit.name)
  end
  unit.live, unit.dead = false, not unit.seat
end

hp.on("unit_spawned", function(event)
  local unit = not leaving[event.unit] and entities.adopt(event.unit)
  if unit then
    fire_for(unit, E.S_EVENT_BIRTH)
  end
end)

hp.on("unit_destroyed", function(event)
  local gone = leaving[event.unit] and table.remove(leaving[event.unit], 1)
  local unit = gone and gone.unit or entities.units[event.unit]
  if gone and not leaving[event.unit][1] then
    leaving[event.unit] = nil
  elseif not gone and unit then
    unit.live, unit.dead = false, not unit.seat
    unit.pose = { event.position.x, event.position.y, event.position.z, 0, 0, 0, 0 }
  end
  if not unit or event.reason ~= "destroyed" or (gone and not gone.killed) then
    return
  elseif entities.flies(unit) then
    fire_for(unit, E.S_EVENT_PILOT_DEAD, E.S_EVENT_CRASH)
  end
  fire_for(unit, E.S_EVENT_DEAD, E.S_EVENT_UNIT_LOST)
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
    fire_for(unit, E.S_EVENT_PLAYER_LEAVE_UNIT)
    unit.player = (world.unit(event.unit) or {}).player
  end
end)

hp.on("stop", function()
  events.fire(E.S_EVENT_MISSION_END, {})
end)

function G.world.getPlayer()
  local player = world.players()[1]
  return player and entities.unit_handle(entities.adopt(world.player(player).name))
end

return events
