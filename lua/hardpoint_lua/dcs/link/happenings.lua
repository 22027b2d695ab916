-- Hears the game's shots, hits, kills, take-offs and landings.
local try = include("try.lua")
local ration = include("ration.lua")

local HITS_A_SECOND, SHOTS_A_SECOND = 500, 200

local function call(object, method)
  return object and try(object[method], object)
end

return function(census, shots, has_room)
  local may_tell_hit, may_tell_shot = ration(HITS_A_SECOND), ration(SHOTS_A_SECOND)

  -- A dead unit has no methods, but the event has plain data about it.
  local function shooter(event)
    local data, told = event.initiator_data or {}, census.record_of(event.initiator)
    local player = call(event.initiator, "getPlayerName") or told and told.player or ""
    return data.name or told and told.name or call(event.initiator, "getName") or "", player
  end

  local function weapon_name(event)
    return event.weapon_name or call(event.weapon, "getTypeName") or ""
  end

  local function blame(event)
    local by, player = shooter(event)
    return { by, weapon_name(event), player }
  end

  local function flew(in_air)
    return function(event)
      census.flew(event.initiator, in_air, call(event.place, "getName"))
    end
  end

  -- The census has no record of scenery.
  return {
    HIT = function(event)
      if census.record_of(event.target) then
        census.hit(event.target, blame(event), has_room() and may_tell_hit())
      end
    end,
    KILL = function(event)
      if census.record_of(event.target) then
        census.died(event.target, blame(event))
      end
    end,
    SHOT = function(event)
      if census.in_full and has_room() and may_tell_shot() then
        local target = census.record_of(event.target or call(event.weapon, "getTarget"))
        shots.fired(event.weapon, weapon_name(event), (shooter(event)), target and target.name or "")
      end
    end,
    TAKEOFF = flew(true),
    LAND = flew(false),
  }
end
