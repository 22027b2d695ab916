-- The commands that show something in the game. A shape can take a whole frame, so those wait their turn.
local FIRST_MARK, LAST_MARK = 100000000, 200000000 -- clear of scripts' ids, and of players'
local SIDES = { neutral = 0, red = 1, blue = 2 }
local SOLID, CLEAR = 1, { 0, 0, 0, 0 }
local EYE = { x = 0, y = 2, z = 0 }
local COLOURS = {
  red = { 1, 0, 0, 1 }, blue = { 0, 0.4, 1, 1 }, grey = { 0.5, 0.5, 0.5, 1 }, green = { 0, 0.8, 0, 1 },
  yellow = { 1, 1, 0, 1 }, orange = { 1, 0.5, 0, 1 }, white = { 1, 1, 1, 1 }, black = { 0, 0, 0, 1 },
}
local SMOKES = { green = 0, red = 1, white = 2, orange = 3, blue = 4 }
local FLARES = { green = 0, red = 1, white = 2, yellow = 3 }

local function point(at)
  return { x = at[1], y = at[2], z = at[3] }
end

return function(link)
  local commands, census, action = link.commands, link.census, trigger.action
  local drawn = {} -- by key: a list of the functions that erase its parts
  local unfinished, erasers = {}, {}

  function link.is_our_mark(id)
    return id >= FIRST_MARK and id < LAST_MARK
  end

  -- A removed mark's id may be unusable, so none is used twice.
  local function new_id()
    link.agent.marks_drawn = link.agent.marks_drawn + 1
    return FIRST_MARK + link.agent.marks_drawn % (LAST_MARK - FIRST_MARK)
  end

  local function new_mark(key)
    local id = new_id()
    table.insert(drawn[key], function() action.removeMark(id) end)
    return id
  end

  local function erase_later(key)
    for _, eraser in ipairs(drawn[key] or {}) do erasers[#erasers + 1] = eraser end
    drawn[key], unfinished[key] = nil, nil
  end

  -- The first part is never a shape.
  local function erase(key)
    if drawn[key] and drawn[key][1] then pcall(table.remove(drawn[key], 1)) end
    erase_later(key)
  end

  local function start(key)
    erase(key)
    drawn[key] = {}
  end

  function commands.erase(command)
    erase(command.key)
  end

  table.insert(link.on_erase, function()
    for key in pairs(drawn) do erase_later(key) end
  end)

  table.insert(link.work, function()
    local eraser, key = table.remove(erasers), next(unfinished)
    if eraser then
      pcall(eraser)
    elseif key then
      local draw = table.remove(unfinished[key])
      unfinished[key] = unfinished[key][1] and unfinished[key]
      draw(new_mark(key))
    end
    return eraser or key
  end)

  -- Calls outText or outSound, or its form for a side or a unit.
  local function out(name, command, ...)
    if command.to then
      local unit = census.flown_by(command.to[1])
      if not unit then return "absent" end
      action[name .. "ForUnit"](tonumber(unit:getID()), ...)
    elseif command.side then
      action[name .. "ForCoalition"](SIDES[command.side], ...)
    else
      action[name](...)
    end
  end

  function commands.message(command)
    return out("outText", command, command.text, command.seconds)
  end

  function commands.sound(command)
    out("outSound", command, command.file)
  end

  local function shapes_of(mark)
    local parts, side, colour = {}, SIDES[mark.side] or -1, COLOURS[mark.color]
    for _, shape in ipairs(mark.shapes or {}) do
      for index, at in ipairs(shape.points) do
        local to = shape.points[index + 1]
        parts[#parts + 1] = shape.radius
          and function(id) action.circleToAll(side, id, point(at), shape.radius, colour, CLEAR, SOLID, true) end
          or to and function(id) action.lineToAll(side, id, point(at), point(to), colour, SOLID, true) end
      end
    end
    return parts[1] and parts
  end

  -- The game shows shapes to a whole side, so one player's mark goes without.
  function commands.mark(mark)
    local key, at, unit = mark.key, point(mark.at), mark.to and census.flown_by(mark.to[1])
    start(key)
    if unit then
      action.markToGroup(new_mark(key), mark.text, at, unit:getGroup():getID(), true)
    elseif mark.side then
      action.markToCoalition(new_mark(key), mark.text, at, SIDES[mark.side], true)
    elseif not mark.to then
      action.markToAll(new_mark(key), mark.text, at, true)
    end
    unfinished[key] = not mark.to and shapes_of(mark) or nil
  end

  -- Smoke burns out by itself, so the host lights it again under the same key.
  function commands.smoke(command)
    local at, name = point(command.at), "Hardpoint " .. new_id()
    at.y = land.getHeight({ x = at.x, y = at.z })
    start(command.key)
    action.smoke(at, SMOKES[command.color], name)
    table.insert(drawn[command.key], function() action.effectSmokeStop(name) end)
  end

  -- The host may not have sampled the ground there yet.
  function commands.flare(command)
    local at = point(command.at)
    at.y = math.max(at.y, land.getHeight({ x = at.x, y = at.z }))
    action.signalFlare(at, FLARES[command.color], 0)
  end

  -- The game wants a unit for every beam. Failing the designator, it is the target, or the nearest.
  function commands.laser(command)
    local key, at, before = command.key, point(command.at), drawn[command.key] or {}
    local name = command.from or census.named(command.target) and command.target
      or census.named(before.from) and before.from or census.nearest(at)
    local source = census.named(name)
    if source and before.source == source.id_ and before.code == command.code then return before.spot:setPoint(at) end
    start(key)
    local spot = source and Spot.createLaser(source, EYE, at, command.code)
    if spot then
      drawn[key] = { function() spot:destroy() end, spot = spot, from = name, source = source.id_, code = command.code }
    end
  end
end
