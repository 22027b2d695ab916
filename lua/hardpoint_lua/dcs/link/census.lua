-- Looks at the game's units a few at a time, and tells only what the host could not have foreseen.
local try = include("try.lua")
local walk = include("walk.lua")
local tell_zones = include("zones.lua")
local new_deaths = include("deaths.lua")

local WORK_AT_ONCE, UPDATE_WORK, NEW_UNIT_WORK = 12, 4, 10
local STRAY_METRES, LONGEST_SILENCE, LONGEST_SILENCE_OF_PLAYERS = 0.5, 5, 0.2
local DYING_SECONDS, LATEST_FLIGHT_EVENT, MOST_FAILURES = 5, 30, 10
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

-- From 1 down to 0; the game counts a unit with less than one point as dead. Nil for what has no life to lose.
local function life_of(told)
  local points = told.full_life and try(told.object.getLife, told.object)
  return points and (points < 1 and 0 or math.min(1, math.ceil(points / told.full_life * 1000) / 1000))
end

local function full_life(object)
  local points = try(object.getLife, object) or 0
  local full = try(object.getLife0, object) or (object:getDesc() or {}).life or 0
  return points >= 1 and math.max(points, full) or nil
end

local function is_foreseen(told, p, now)
  local elapsed, at, v = now - told.time, told.p, told.v
  local north, up, east = at.x + v.x * elapsed - p.x, at.y + v.y * elapsed - p.y, at.z + v.z * elapsed - p.z
  return north * north + up * up + east * east < STRAY_METRES ^ 2
end

return function(fields, tell)
  local census = {}
  local seen, unseen -- what was told of each object, by its id_: in this sweep, and only in the last
  local by_name, types, failures, sweep, deaths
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

  local function introduce(object, side, kind, group, farp, late)
    local name, type_name = tostring(object:getName()), farp and "FARP" or object:getTypeName()
    local p, _, heading = read_motion(object, not late and group)
    if not types[type_name] then
      describe_type(object, type_name, farp)
    end
    local told = { object = object, name = name, field = fields.escape(name), player = "", late = late }
    told.side = not late and side or nil
    local more = {}
    if census.in_full and not late then
      told.full_life = full_life(object)
      told.life = life_of(told) or 1
      if (kind == "plane" or kind == "helicopter") and object.inAir then
        told.in_air = object:inAir()
      end
      more = { told.life, told.in_air ~= nil and tostring(told.in_air) or nil }
    end
    if by_name[name] then
      deaths.release(by_name[name])
    end
    local verb, group_name = late and "late" or "unit", group and group:getName() or name
    tell(fields.join(verb, name, side, kind, type_name, group_name, p.x, p.y, p.z, heading, unpack(more)))
    by_name[name] = told
    return told
  end

  -- Its name may have passed to a newer object.
  local function tell_gone(told, reason)
    if not told.died_at and by_name[told.name] == told then
      deaths.add(told, reason, census.in_full)
    end
    told.died_at = told.died_at or timer.getTime()
  end

  local function tell_flight(told, in_air, place)
    told.in_air, told.flight_differs_since = in_air, nil
    tell(fields.join("flew", told.name, tostring(in_air), place or ""))
  end

  -- For what no event told of, such as a script's explosion or a crate's death.
  local function check_condition(told)
    local life = life_of(told)
    if life == 0 then
      tell_gone(told, "destroyed")
    elseif life and life < told.life then
      deaths.tell_hit(told, life, deaths.was_hit(told) and told.owes_hit and told.blame or nil)
    end
    if told.in_air == nil or told.in_air == told.object:inAir() then
      told.flight_differs_since = nil
    elseif now - (told.flight_differs_since or now) > LATEST_FLIGHT_EVENT then
      tell_flight(told, not told.in_air)
    else
      told.flight_differs_since = told.flight_differs_since or now
    end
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
    if not told and group and census.in_full and not object:isActive() then
      seen[id] = introduce(object, side, kind, group, farp, true)
      return NEW_UNIT_WORK
    end
    seen[id], unseen[id] = told, nil
    if told and not (told.died_at or told.late) then
      local silence = told.player ~= "" and LONGEST_SILENCE_OF_PLAYERS or LONGEST_SILENCE
      if told.epoch ~= epoch or now - told.time > silence or not is_foreseen(told, object:getPoint(), now) then
        update(told, object, group)
        check_condition(told)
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

  -- A killed unit can be gone a minute before its death is an event, and a script's removal is none at all.
  local function was_killed(told)
    local object = told.object
    local life = try(object.getLife, object)
    return life and life < 1 or try(object.isDead, object) or deaths.was_hit(told)
  end

  local function sweep_for_ever()
    local ended
    if census.in_full then
      tell_zones(fields, tell, spend)
    end
    while true do
      local began = now
      walk(visit, spend)
      for _, told in pairs(unseen) do
        tell_gone(told, was_killed(told) and "destroyed" or "removed")
        spend(UPDATE_WORK)
      end
      seen, unseen = {}, seen
      if began == ended then -- in a pause, no blame will come
        deaths.release()
      end
      ended = now
      tell("swept\n")
      coroutine.yield(false)
    end
  end

  -- Only a host that asks is told `in_full`, since an older one warns of a line that it does not know.
  function census.start_over(in_full)
    seen, unseen, by_name, types, failures, sweep = {}, {}, {}, {}, {}, coroutine.wrap(sweep_for_ever)
    census.in_full, deaths = in_full, new_deaths(fields, tell, by_name)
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
    return object and (seen[object.id_] or unseen[object.id_] or deaths.held(object.id_))
  end

  census.record_of = record_of

  function census.tell_deaths()
    deaths.step()
  end

  local function blame_for_death(told, blame, owes_hit)
    if census.in_full and not told.blamed then
      told.blame, told.blamed, told.owes_hit, told.hit_at = blame, true, owes_hit, timer.getTime()
    end
  end

  local function is_well(object)
    return try(object.isExist, object) and (try(object.getLife, object) or 0) >= 1
  end

  -- Only a kill has `blame`.
  function census.died(object, blame)
    local told = record_of(object)
    if not told or not told.died_at and deaths.may_be_reported(object.id_) and is_well(told.object) then
      return
    end
    if blame and blame[1] .. blame[2] ~= "" then
      blame_for_death(told, blame, told.owes_hit or not (told.blame and told.blame[1] == blame[1]))
    end
    tell_gone(told, "destroyed")
  end

  -- A hit that may not be told still counts for the blame, and a sweep tells of the life that it took.
  function census.hit(object, blame, may_tell)
    local told = record_of(object)
    if not census.in_full or told.late then
      told.hit_at = timer.getTime()
    elseif not told.blamed then
      local life = try(told.object.isExist, told.object) and (life_of(told) or told.life) or 0
      if life == 0 or told.died_at then
        blame_for_death(told, blame, true)
        tell_gone(told, "destroyed")
      elseif by_name[told.name] == told then
        told.blame, told.hit_at, told.owes_hit = blame, timer.getTime(), not may_tell
        if may_tell then
          deaths.tell_hit(told, life, blame)
        end
      end
    end
  end

  function census.flew(object, in_air, place)
    local told = record_of(object)
    if census.in_full and told and not told.died_at then
      tell_flight(told, in_air, place)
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
