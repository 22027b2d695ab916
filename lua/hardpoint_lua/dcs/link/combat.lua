-- Hears the game's births, shots, hits, kills, take-offs and landings.
local ration = include("ration.lua")

local HITS_A_SECOND, SHOTS_A_SECOND = 500, 200

return function(link)
  local census, hearers, shots = link.census, link.hearers, include("shots.lua")(link)
  local may_tell_hit, may_tell_shot = ration(HITS_A_SECOND), ration(SHOTS_A_SECOND)

  local function read(object, method)
    return object and link.try(object[method], object)
  end

  -- A dead unit has no methods, but the event has plain data about it.
  local function blame(event)
    local data, told, name = event.initiator_data or {}, census.record_of(event.initiator) or {}, link.json.name
    return {
      by = name(data.name or told.name or read(event.initiator, "getName")),
      by_player = event.initiator and link.try(link.player_in, event.initiator) or told.player,
      weapon = name(event.weapon_name or read(event.weapon, "getTypeName")),
    }
  end

  -- The census has no record of scenery.
  function hearers.HIT(event)
    if census.record_of(event.target) then census.hit(event.target, blame(event), may_tell_hit()) end
  end

  function hearers.KILL(event)
    if census.record_of(event.target) then census.died(event.target, blame(event)) end
  end

  function hearers.SHOT(event)
    if may_tell_shot() then
      local target = census.record_of(event.target or read(event.weapon, "getTarget"))
      shots.fired(event.weapon, blame(event), target and target.name)
    end
  end

  function hearers.BIRTH(event) census.born(event.initiator) end
  function hearers.DEAD(event) census.died(event.initiator) end
  function hearers.TAKEOFF(event) census.flew(event.initiator, true, read(event.place, "getName")) end
  function hearers.LAND(event) census.flew(event.initiator, false, read(event.place, "getName")) end
  hearers.CRASH, hearers.UNIT_LOST = hearers.DEAD, hearers.DEAD
end
