-- The commands that show something in the game. Each thing has an owner and an id, by which it is erased.
local FIRST_MARK, LAST_MARK = 100000000, 200000000 -- clear of scripts' ids, and of players'
local MOST_PER_OWNER, ERASED_AT_ONCE = 50000, 3
local SOLID, CLEAR = 1, { 0, 0, 0, 0 }
local EYE = { x = 0, y = 2, z = 0 }
local COLOURS = {
  red = { 1, 0, 0, 1 }, blue = { 0, 0.4, 1, 1 }, grey = { 0.5, 0.5, 0.5, 1 }, green = { 0, 0.8, 0, 1 },
  yellow = { 1, 1, 0, 1 }, orange = { 1, 0.5, 0, 1 }, white = { 1, 1, 1, 1 }, black = { 0, 0, 0, 1 },
}
local SMOKES = { green = 0, red = 1, white = 2, orange = 3, blue = 4 }
local FLARES = { green = 0, red = 1, white = 2, yellow = 3 }

local function number(text)
  local value = tonumber(text)
  assert(value and value > -1e10 and value < 1e10, "a field is no number")
  return value
end

local function point(x, y, z)
  return { x = number(x), y = number(y), z = number(z) }
end

local function group_of(unit_name)
  local unit = Unit.getByName(unit_name)
  return unit and unit:getGroup():getID()
end

return function(fields, tell, agent)
  local commands, owned, counts = {}, {}, {}

  function commands.erase(owner, id)
    local thing = owned[owner] and owned[owner][id]
    if thing then
      owned[owner][id], counts[owner] = nil, counts[owner] - 1
      thing.erase(thing.handle)
    end
  end

  -- The place is found first, so that nothing is ever drawn without one.
  local function keep(owner, id, erase, draw)
    pcall(commands.erase, owner, assert(id))
    owned[owner], counts[owner] = owned[owner] or {}, counts[owner] or 0
    assert(counts[owner] < MOST_PER_OWNER, "too many things are drawn already")
    owned[owner][id] = { erase = erase, handle = draw() }
    counts[owner] = counts[owner] + 1
    return owned[owner][id]
  end

  -- A removed mark's id may be unusable, so none is used twice.
  local function keep_mark(owner, id, draw)
    keep(owner, id, trigger.action.removeMark, function()
      agent.marks_drawn = agent.marks_drawn + 1
      local mark = FIRST_MARK + agent.marks_drawn % (LAST_MARK - FIRST_MARK)
      draw(mark)
      return mark
    end)
  end

  -- Each audience is a side, or -1 for all; and a unit's name, or "" for all of that side.

  function commands.message(_, side, unit_name, seconds, text)
    local unit = unit_name ~= "" and Unit.getByName(unit_name)
    if unit then
      trigger.action.outTextForUnit(tonumber(unit:getID()), text, number(seconds))
    elseif unit_name == "" and side == "-1" then
      trigger.action.outText(text, number(seconds))
    elseif unit_name == "" then
      trigger.action.outTextForCoalition(number(side), text, number(seconds))
    end
  end

  function commands.mark(owner, id, side, unit_name, x, y, z, text)
    local at, group = point(x, y, z), unit_name ~= "" and group_of(unit_name)
    if group or unit_name == "" then
      keep_mark(owner, id, function(mark)
        if group then
          trigger.action.markToGroup(mark, text, at, group, true)
        elseif side == "-1" then
          trigger.action.markToAll(mark, text, at, true)
        else
          trigger.action.markToCoalition(mark, text, at, number(side), true)
        end
      end)
    end
  end

  function commands.line(owner, id, side, colour, x1, z1, x2, z2)
    keep_mark(owner, id, function(mark)
      trigger.action.lineToAll(number(side), mark, point(x1, 0, z1), point(x2, 0, z2), COLOURS[colour], SOLID, true)
    end)
  end

  function commands.circle(owner, id, side, colour, x, z, radius)
    keep_mark(owner, id, function(mark)
      local centre = point(x, 0, z)
      trigger.action.circleToAll(number(side), mark, centre, number(radius), COLOURS[colour], CLEAR, SOLID, true)
    end)
  end

  -- Smoke burns out by itself, so the host lights it again under the same id.
  function commands.smoke(owner, id, colour, x, z)
    keep(owner, id, trigger.action.effectSmokeStop, function()
      local at, name = point(x, 0, z), ("Hardpoint %d %s"):format(owner, id)
      at.y = land.getHeight({ x = at.x, y = at.z })
      trigger.action.smoke(at, assert(SMOKES[colour], "there is no such colour"), name)
      return name
    end)
  end

  -- The host may not have sampled the ground there yet.
  function commands.flare(_, colour, x, y, z)
    local at = point(x, y, z)
    at.y = math.max(at.y, land.getHeight({ x = at.x, y = at.z }))
    trigger.action.signalFlare(at, assert(FLARES[colour], "there is no such colour"), 0)
  end

  function commands.sound(_, side, unit_name, file)
    local unit = unit_name ~= "" and Unit.getByName(unit_name)
    if unit then
      trigger.action.outSoundForUnit(tonumber(unit:getID()), file)
    elseif unit_name == "" and side == "-1" then
      trigger.action.outSound(file)
    elseif unit_name == "" then
      trigger.action.outSoundForCoalition(number(side), file)
    end
  end

  local function remove_menu(item)
    missionCommands.removeItemForGroup(item.group, item.path)
  end

  -- Only an item at the top is kept, since erasing it takes all that is under it.
  local function add_menu(add, owner, id, unit_name, parent, ...)
    local label, group, more = table.remove(parent), group_of(unit_name), { ... }
    if group and parent[1] then
      add(group, label, parent, ...)
    elseif group then
      keep(owner, id, remove_menu, function()
        return { group = group, path = add(group, label, nil, unpack(more)) }
      end)
    end
  end

  local function clicked(id)
    tell(fields.join("click", id))
  end

  function commands.section(owner, id, unit_name, ...)
    add_menu(missionCommands.addSubMenuForGroup, owner, id, unit_name, { ... })
  end

  function commands.entry(owner, id, unit_name, ...)
    add_menu(missionCommands.addCommandForGroup, owner, id, unit_name, { ... }, clicked, id)
  end

  local function destroy(spot)
    spot:destroy()
  end

  function commands.spot(owner, id, source_name, code, x, y, z)
    local at, spot = point(x, y, z), owned[owner] and owned[owner][id]
    local source = Unit.getByName(source_name) or StaticObject.getByName(source_name)
    if not source then
      commands.erase(owner, id)
    elseif spot and spot.source == source.id_ and spot.code == code then
      spot.handle:setPoint(at)
    else
      spot = keep(owner, id, destroy, function()
        return Spot.createLaser(source, EYE, at, number(code))
      end)
      spot.source, spot.code = source.id_, code
    end
  end

  return {
    commands = commands,
    is_ours = function(mark)
      return mark >= FIRST_MARK and mark < LAST_MARK
    end,
    -- Erases a few of an owner's things. True once there are none.
    forget = function(owner)
      for _ = 1, ERASED_AT_ONCE do
        local id = next(owned[owner] or {})
        if id == nil then
          owned[owner], counts[owner] = nil, nil
          return true
        end
        local costly = owned[owner][id].erase == trigger.action.removeMark
        pcall(commands.erase, owner, id)
        if costly then -- a shape can take a whole frame's share
          return false
        end
      end
    end,
  }
end
