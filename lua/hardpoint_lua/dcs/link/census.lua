-- Looks at the game's units a few at a time, and tells only what the host could not have foreseen.
local try = include("try.lua")
local walk = include("walk.lua")

local WORK_AT_ONCE, UPDATE_WORK, NEW_UNIT_WORK = 12, 4, 10
local STRAY_METRES, LONGEST_SILENCE, LONGEST_SILENCE_OF_PLAYERS = 0.5, 5, 0.2
local DYING_SECONDS, HIT_SECONDS, MOST_FAILURES = 5, 120, 10
local AT_REST = { x = 0, y = 0, z = 0 }
local RADAR_SHARE = 0.66874 -- of a radar's nominal range, as getSensors gives it
local abs = math.abs

local function radar_range(object)
  local longest = 0
  for _, radar in ipairs((object:getSensors() or {})[Unit.SensorType.RADAR] or {}) do
    local air = radar.detectionDistanceAir
    longest = math.max(longest, air and air.upperHemisphere.headOn / RADAR_SHARE or 0)
  end
  return longest
end

-- Some statics have no life to begin with, so theirs tells nothing.
local function is_live(object, is_unit, told)
  if is_unit then
    return object:isActive() and object:getLife() >= 1
  end
  return not (told and told.died_at and told.side)
end

local function is_foreseen(told, p, now)
  local elapsed, at, v = now - told.time, told.p, told.v
  local north, up, east = at.x + v.x * elapsed - p.x, at.y + v.y * elapsed - p.y, at.z + v.z * elapsed - p.z
  return north * north + up * up + east * east < STRAY_METRES ^ 2
end

return function(fields, tell)
  local census = {}
  local seen, unseen -- what was told of each object, by its id_: in this sweep, and only in the last
  local by_name, types, failures, sweep
  local epoch, now, allowance = 0, 0, 0

  local function describe_type(object, name, farp)
    local attributes = { farp and "Helipad" or nil }
    for attribute in pairs((object:getDesc() or {}).attributes or {}) do
      attributes[#attributes + 1] = attribute
    end
    tell(fields.join("type", name, try(radar_range, object) or 0, unpack(attributes)))
    types[name] = true
  end

  local function read_motion(object, is_unit)
    local pose, v = object:getPosition(), is_unit and object:getVelocity() or AT_REST
    local p, heading = pose.p, math.deg(math.atan2(pose.x.z, pose.x.x))
    assert(abs(p.x) + abs(p.y) + abs(p.z) + abs(v.x + v.y + v.z + heading) < 1e7) -- also false of NaN
    return p, v, heading
  end

  local function introduce(object, side, kind, group, farp)
    local name, type_name = tostring(object:getName()), farp and "FARP" or object:getTypeName()
    local p, _, heading = read_motion(object, group)
    if not types[type_name] then
      describe_type(object, type_name, farp)
    end
    tell(fields.join("unit", name, side, kind, type_name, group and group:getName() or name, p.x, p.y, p.z, heading))
    by_name[name] = { object = object, name = name, field = fields.escape(name), side = side, player = "" }
    return by_name[name]
  end

  local function update(told, object, is_unit)
    local p, v, heading = read_motion(object, is_unit)
    -- Whole centimetres are far quicker to write than decimals.
    local numbers = ("%d %d %d %d %d %d %d"):format(
      p.x * 100, p.y * 100, p.z * 100, v.x * 100, v.y * 100, v.z * 100, heading * 100)
    if numbers ~= told.numbers or told.epoch ~= epoch then
      tell("move\t" .. told.field .. "\t" .. numbers .. "\n")
    end
    told.p, told.v, told.numbers, told.time, told.epoch = p, v, numbers, now, epoch
    local player = is_unit and object:getPlayerName() or ""
    if player ~= told.player then
      told.player = player
      tell(fields.join("player", told.name, player))
    end
  end

  -- Gives how much work it was, in glances at a unit that has done nothing new.
  local function look_at(object, side, kind, group, farp)
    local id = object.id_
    local told = unseen[id]
    if seen[id] or not object:isExist() then
      return 1
    end
    -- A wreck can be listed for a while, and a late event can be about an earlier unit with this id_.
    local is_new = not told or told.side ~= side or told.died_at and now - told.died_at > DYING_SECONDS
    if is_new and is_live(object, group, told) then
      seen[id], unseen[id] = introduce(object, side, kind, group, farp), nil
      update(seen[id], object, group)
      return NEW_UNIT_WORK
    end
    seen[id], unseen[id] = told, nil
    if told and not told.died_at then
      local silence = told.player ~= "" and LONGEST_SILENCE_OF_PLAYERS or LONGEST_SILENCE
      if told.epoch ~= epoch or now - told.time > silence or not is_foreseen(told, object:getPoint(), now) then
        update(told, object, group)
        return UPDATE_WORK
      end
    end
    return 1
  end

  local function spend(work)
    allowance = allowance - work
    if allowance <= 0 then
      coroutine.yield(true)
    end
  end

  local function visit(object, side, kind, group, farp)
    local worked, work = pcall(look_at, object, side, kind, group, farp)
    if not worked and not failures[work] and #failures < MOST_FAILURES and try(object.isExist, object) then
      failures[#failures + 1], failures[work] = work, true
      tell(fields.join("failed", "unit", work))
    end
    spend(worked and work or 1)
  end

  -- Its name may have passed to a newer object.
  local function tell_gone(told, reason)
    if not told.died_at and by_name[told.name] == told then
      by_name[told.name] = nil
      tell(fields.join("gone", told.name, reason))
    end
    told.died_at = told.died_at or timer.getTime()
  end

  -- A killed unit can be gone a minute before its death is an event, and a script's removal is none at all.
  local function was_killed(told)
    local object = told.object
    local life = try(object.getLife, object)
    return life and life < 1 or try(object.isDead, object) or told.hit_at and now - told.hit_at < HIT_SECONDS
  end

  local function sweep_for_ever()
    while true do
      walk(visit, spend)
      for _, told in pairs(unseen) do
        tell_gone(told, was_killed(told) and "destroyed" or "removed")
        spend(UPDATE_WORK)
      end
      seen, unseen = {}, seen
      tell("swept\n")
      coroutine.yield(false)
    end
  end

  function census.start_over()
    seen, unseen, by_name, types, failures, sweep = {}, {}, {}, {}, {}, coroutine.wrap(sweep_for_ever)
  end

  function census.refresh()
    epoch = epoch + 1
  end

  -- False when a sweep has ended.
  function census.step()
    now, allowance = timer.getTime(), WORK_AT_ONCE
    return sweep()
  end

  local function record_of(object)
    return object and (seen[object.id_] or unseen[object.id_])
  end

  function census.died(object)
    if record_of(object) then
      tell_gone(record_of(object), "destroyed")
    end
  end

  function census.hit(object)
    if record_of(object) then
      record_of(object).hit_at = timer.getTime()
    end
  end

  -- A seat keeps its id_ from one life to the next.
  function census.born(object)
    local told = record_of(object)
    if told and (told.died_at or told.player ~= "") then
      told.side = nil
    end
  end

  census.start_over()
  return census
end
