-- The editor's rules about zones that move, and about the scenery, weapons and flares in a zone.
local api = import("api")
local editor_ids = import("api_triggers/editor_ids")
local entities = import("api_objects/entities")
local gaps = import("api_gaps/notes")
local scenery = import("api_objects/scenery")
local search = import("api_objects/search")
local G, hp = api.globals, api.hp

local TRACK_SECONDS = 0.1
local rules = {}

local function contains(zone, x, z)
  local corners, inside = zone.verticies, false
  if not corners then
    return (x - zone.x) ^ 2 + (z - zone.y) ^ 2 <= zone.radius ^ 2
  end
  for index, a in ipairs(corners) do
    local b = corners[index % #corners + 1]
    if (a.y > z) ~= (b.y > z) and x < a.x + (z - a.y) * (b.x - a.x) / (b.y - a.y) then
      inside = not inside
    end
  end
  return inside
end

-- The zone is centred on the second unit. A number that is no zone's id is a radius.
for name, wanted in pairs({ c_unit_in_zone_unit = true, c_unit_out_zone_unit = false }) do
  rules[name] = function(id, zone_id, centre_id)
    local unit, centre = editor_ids.live_unit(id), editor_ids.live_unit(centre_id)
    if not (unit and centre) then
      return false
    end
    local zone = search.zone(zone_id) or { x = 0, y = 0, radius = tonumber(zone_id) or 0 }
    local at, from = entities.pose(unit), entities.pose(centre)
    return contains(zone, zone.x + at[1] - from[1], zone.y + at[3] - from[3]) == wanted
  end
end

local function scenery_in(zone_id)
  local zone, found = search.zone(zone_id), {}
  for _, record in ipairs(zone and scenery.placed or {}) do
    found[#found + 1] = contains(zone, record.data.x, record.data.y) and record or nil
  end
  if not found[1] then
    gaps.note("scenery that no zone is assigned to")
  end
  return found
end

function rules.c_dead_zone(zone_id)
  for _, record in ipairs(scenery_in(zone_id)) do
    if not entities.exists(record) then
      return true
    end
  end
  return false
end

function rules.a_scenery_destruction_zone(zone_id, percent)
  for _, record in ipairs(scenery_in(zone_id)) do
    if hp.random() * 100 < tonumber(percent) then
      scenery.remove(record.id)
    end
  end
end

--- Weapons are followed only once a rule has asked about them.
local flying, impacts

local function track(weapon, last)
  if G.Weapon.isExist(weapon) then
    local at = G.Object.getPoint(weapon)
    hp.after(TRACK_SECONDS, function()
      track(weapon, at)
    end)
    flying[weapon] = G.Weapon.getDesc(weapon).category == G.Weapon.Category.MISSILE and at or nil
  else
    flying[weapon] = nil
    impacts[#impacts + 1] = G.Weapon.getDesc(weapon).category == G.Weapon.Category.BOMB and last or nil
  end
end

local function follow_weapons()
  if not flying then
    flying, impacts = {}, {}
    G.world.addEventHandler({
      onEvent = function(_, event)
        if event.id == G.world.event.S_EVENT_SHOT and event.weapon then
          track(event.weapon)
        end
      end,
    })
  end
end

local flares

local SIGHTINGS = {
  c_bomb_in_zone = function()
    follow_weapons()
    return impacts
  end,
  c_missile_in_zone = function()
    follow_weapons()
    return flying
  end,
  c_signal_flare_in_zone = function()
    if not flares then
      flares = {}
      hp.on("effect", function(effect)
        flares[#flares + 1] = effect.kind == "flare" and effect.position or nil
      end)
    end
    return flares
  end,
}
for name, places in pairs(SIGHTINGS) do
  rules[name] = function(_, least, zone_id)
    local zone, count = search.zone(zone_id), 0
    if not zone then
      gaps.note("the trigger rule " .. name .. " (for a zone that the mission lacks)")
      return false
    end
    gaps.note("the type or colour in the trigger rule " .. name)
    for _, at in pairs(places()) do
      count = count + (contains(zone, at.x, at.z) and 1 or 0)
    end
    return count >= tonumber(least)
  end
end

return rules
