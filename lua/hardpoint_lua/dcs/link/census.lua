-- Looks at the game's units a few at a time, and tells only what the host could not have foreseen.
local try = include("try.lua")
local walk = include("walk.lua")
local tell_zones = include("zones.lua")
local new_deaths = include("deaths.lua")

local WORK_AT_ONCE, UPDATE_WORK, NEW_UNIT_WORK = 16, 4, 10
local STRAY_METRES, LONGEST_SILENCE, LONGEST_SILENCE_OF_PLAYERS = 0.5, 5, 0.2
local DYING_SECONDS, LATEST_FLIGHT_EVENT = 5, 30
local AT_REST = { x = 0, y = 0, z = 0 }
local SIDES = { [0] = "neutral", "red", "blue" }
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

return function(link)
  local census, json, tell = {}, link.json, link.tell
  local seen, unseen -- what was told of each object, by its id_: in this sweep, and only in the last
  local by_name, by_player, types, sweep, deaths
  local epoch, now, allowance = 0, 0, 0

  -- As JSON's keys, since writing them is most of the cost of a new unit.
  local function describe_type(object, farp)
    local attributes = { farp and "Helipad" or nil }
    for attribute in pairs((object:getDesc() or {}).attributes or {}) do
      attributes[#attributes + 1] = json.name(attribute)
    end
    table.sort(attributes)
    local range = math.floor((try(radar_range, object) or 0) + 0.5)
    return json.encode({ attributes = attributes, detection_range = range }):sub(1, -2) .. ","
  end

  local function read_motion(object, is_unit)
    local pose, v = object:getPosition(), is_unit and object:getVelocity() or AT_REST
    local p, heading = pose.p, math.deg(math.atan2(pose.x.z, pose.x.x))
    assert(abs(p.x) + abs(p.y) + abs(p.z) + abs(v.x + v.y + v.z + heading) < 1e7) -- also false of NaN
    return p, v, heading
  end

  local function introduce(object, side, kind, group, farp, late)
    local name, type_name = json.name(object:getName()), farp or json.name(object:getTypeName()) or kind
    local p, _, heading = read_motion(object, not late and group)
    types[type_name] = types[type_name] or describe_type(object, farp)
    local told = { object = object, name = name, quoted = json.encode(name), late = late, farp = farp, life = 1 }
    if not late then
      told.side, told.full_life = side, full_life(object)
      told.life = life_of(told) or 1
      if (kind == "plane" or kind == "helicopter") and object.inAir then told.in_air = object:inAir() end
    end
    if by_name[name] then deaths.release(by_name[name]) end
    link.tell(types[type_name] .. json.encode({
      is = "unit", name = name, side = SIDES[side], kind = kind, type = type_name, at = { p.x, p.y, p.z }, late = late,
      group = group and json.name(group:getName()), heading = heading, life = told.life, in_air = told.in_air,
    }):sub(2))
    by_name[name] = told
    return told
  end

  -- Its name may have passed to a newer object.
  local function tell_gone(told, reason)
    if not told.died_at and by_name[told.name] == told then
      deaths.add(told, reason)
    end
    told.died_at = told.died_at or timer.getTime()
  end

  local function tell_flight(told, in_air, place)
    told.in_air, told.flight_differs_since = in_air, nil
    tell({ is = in_air and "took_off" or "landed", unit = told.name, place = json.name(place) })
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
    local numbers = (",%d,%d,%d,%d,%d,%d,%d]"):format(
      p.x * 100, p.y * 100, p.z * 100, v.x * 100, v.y * 100, v.z * 100, heading * 100)
    if numbers ~= told.numbers or told.epoch ~= epoch then
      link.tell_move("[" .. told.quoted .. numbers)
    end
    told.p, told.v, told.numbers, told.time, told.epoch = p, v, numbers, now, epoch
    local player = is_unit and link.player_in(object) or nil
    if player ~= told.player then
      told.player, by_player[player or false] = player, told
      tell({ is = "seated", unit = told.name, player = player })
    end
  end

  -- Gives how much work it was, in glances at a unit that has done nothing new.
  local function look_at(object, side, kind, group, farp)
    local id = object.id_
    local told = seen[id] or unseen[id]
    if not object:isExist() then
      return 1
    end
    -- A wreck can be listed for a while, and a late event can be about an earlier unit with this id_.
    local is_new = not told or told.side ~= side or told.died_at and now - told.died_at > DYING_SECONDS
    if is_new and is_live(object, group, told) then
      seen[id], unseen[id] = introduce(object, side, kind, group, farp), nil
      update(seen[id], object, group)
      return NEW_UNIT_WORK
    end
    if not told and group and not object:isActive() then
      seen[id] = introduce(object, side, kind, group, farp, true)
      return NEW_UNIT_WORK
    end
    seen[id], unseen[id] = told, nil
    if told and not (told.died_at or told.late) then
      local silence = told.player and LONGEST_SILENCE_OF_PLAYERS or LONGEST_SILENCE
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
    if seen[object.id_] then return spend(1) end
    local worked, work = pcall(look_at, object, side, kind, group, farp)
    if not worked and try(object.isExist, object) then link.warn("Reading a unit", work) end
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
    tell_zones(link, spend)
    while true do
      local began = now
      walk.all(visit, spend)
      for _, told in pairs(unseen) do
        tell_gone(told, was_killed(told) and "destroyed" or "removed")
        spend(UPDATE_WORK)
      end
      seen, unseen = {}, seen
      if began == ended then -- in a pause, no blame will come
        deaths.release()
      end
      if not ended then tell({ is = "swept" }) end
      ended = now
      coroutine.yield(false)
    end
  end

  local function start_over()
    seen, unseen, by_name, by_player, types, sweep = {}, {}, {}, {}, {}, coroutine.wrap(sweep_for_ever)
    deaths = new_deaths(tell, by_name)
    census.note_blast = deaths.note_blast
  end
  table.insert(link.on_clear, start_over)
  table.insert(link.on_frame, function() deaths.step() end)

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

  -- For what an order has just touched, which the host should hear of before the order's answer.
  function census.look_now(object)
    local group = object.getGroup and object:getGroup()
    now = timer.getTime()
    pcall(look_at, object, object:getCoalition(), group and walk.KINDS[group:getCategory()] or "static", group)
    return record_of(object) or {}
  end

  function census.tell_removal(told)
    if told.name then tell_gone(told, "removed") end
  end

  local function is_there(told)
    return told and not (told.died_at or told.late) and try(told.object.isExist, told.object) and told.object
  end

  function census.named(name)
    return is_there(by_name[name or false])
  end

  function census.flown_by(player)
    local told = by_player[player]
    return told and told.player == player and is_there(told)
  end

  function census.nearest(at)
    local nearest, least = nil, math.huge
    for _, told in pairs(by_name) do
      local distance = told.p and not (told.farp or told.died_at) and (told.p.x - at.x) ^ 2 + (told.p.z - at.z) ^ 2
      if distance and distance < least then nearest, least = told.name, distance end
    end
    return nearest
  end

  local function blame_for_death(told, blame, owes_hit)
    if not told.blamed then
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
    if blame and (blame.by or blame.weapon) then
      blame_for_death(told, blame, told.owes_hit or not (told.blame and told.blame.by == blame.by))
    end
    tell_gone(told, "destroyed")
  end

  -- A hit that may not be told still counts for the blame, and a sweep tells of the life that it took.
  function census.hit(object, blame, may_tell)
    local told = record_of(object)
    if told.late then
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
    if told and not told.died_at then
      tell_flight(told, in_air, place)
    end
  end

  -- A seat keeps its id_ from one life to the next.
  function census.born(object)
    local told = record_of(object)
    if told and (told.died_at or told.player) then
      told.side = nil
    end
  end

  start_over()
  return census
end
