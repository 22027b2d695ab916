-- An ordinary DCS mission script, which would run unchanged in the game.
-- luacheck: read globals env world
---@diagnostic disable: undefined-global
local handler = {}

function handler.onEvent(_, event)
  if not event.initiator then
    return
  end
  local name = event.initiator:getName()
  if event.id == world.event.S_EVENT_SHOT then
    env.info("SHOT: " .. name .. " fired " .. event.weapon:getTypeName())
  elseif event.id == world.event.S_EVENT_HIT then
    env.info("HIT: " .. name .. " hit " .. event.target:getName())
  elseif event.id == world.event.S_EVENT_KILL then
    env.info("KILL: " .. name .. " killed " .. event.target:getName())
  elseif event.id == world.event.S_EVENT_DEAD then
    env.info("DEAD: " .. name)
  end
end

world.addEventHandler(handler)
