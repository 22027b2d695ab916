-- Weapon: what SHOT, HIT and KILL say was fired. Its place is the world's while it flies.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local G, view, of = api.globals, api.hp.use("_dcs_world"), handles.record_of
local Weapon = handles.class(G.Weapon, "Weapon", G.Object)

local weapons = {}

--- `shot` is the world's id for it, if it was seen to fly.
function weapons.new(name, launcher, target, shot)
  local record = { name = name, type = name, kind = "static", is_weapon = true, ended = true, data = {} }
  record.side, record.country = launcher and launcher.side or 0, launcher and launcher.country
  record.launcher, record.target, record.shot = handles.for_unit(launcher), handles.for_unit(target), shot
  record.told_at = api.hp.now()
  entities.forget_in_time(handles.register(record))
  entities.pose(record)
  if launcher then
    launcher.last_fired = launcher.last_fired or {}
    launcher.last_fired[name] = record.id
  end
  return handles.new(record, Weapon)
end

--- A hit names only the kind of weapon, so it is taken to be the last of that kind which the unit fired.
function weapons.blamed(name, launcher)
  local record = launcher and launcher.last_fired and handles.by_id[launcher.last_fired[name]]
  if record then
    record.told_at = api.hp.now()
  end
  return handles.new(record, Weapon) or name and weapons.new(name, launcher)
end

function Weapon.isExist(weapon)
  local shot = of(weapon).shot
  return shot ~= nil and view.weapon_pose(shot) ~= nil
end
Weapon.inAir = Weapon.isExist

function Weapon.getLauncher(weapon)
  return of(weapon).launcher
end

function Weapon.getTarget(weapon)
  return of(weapon).target
end

--- A munition as the game describes one. `ceiling` is its launcher's.
function weapons.describe(munition, ceiling)
  local name, range = munition.name, munition.range
  local desc = { typeName = name, displayName = name, category = Weapon.Category[munition.category], life = 2 }
  desc.attributes, desc.guidance = {}, Weapon.GuidanceType[munition.guidance]
  desc.warhead = { type = Weapon.WarheadType.HE, mass = munition.power, explosiveMass = munition.power }
  if munition.role then
    desc.missileCategory = Weapon.MissileCategory[munition.role]
    desc.rangeMin, desc.rangeMaxAltMin, desc.rangeMaxAltMax, desc.altMin, desc.altMax = 0, range, range, 0, ceiling or 0
  end
  return desc
end

--- A mod may give its weapon any name, and one that is not known is a missile.
local function munition_of(weapon)
  local record = of(weapon)
  record.munition = record.munition
    or api.hp.use("_dcs_ammunition").describe(record.type)
    or { name = record.type, category = "MISSILE", role = "OTHER", power = 0, range = 0 }
  return record.munition
end

function weapons.is_burst(weapon)
  return munition_of(weapon).burst
end

function Weapon.getCategoryEx(weapon)
  return Weapon.Category[munition_of(weapon).category]
end

function Weapon.getDesc(weapon)
  return weapons.describe(munition_of(weapon))
end

--- As in the game, a weapon that has gone has no place, except in its own events. MOOSE finds an impact by this error.
local function in_flight(weapon)
  if of(weapon).told_at ~= api.hp.now() and not Weapon.isExist(weapon) then
    api.raise("the weapon no longer exists; ask weapon:isExist() first")
  end
  return weapon
end

for _, name in ipairs({ "getPoint", "getVelocity" }) do
  Weapon[name] = function(weapon)
    return G.Object[name](in_flight(weapon))
  end
end

-- Its nose points along its path, which scripts follow to the ground to find where it fell.
function Weapon.getPosition(weapon)
  local position, going = G.Object.getPosition(in_flight(weapon)), G.Object.getVelocity(weapon)
  local pitch, ahead = math.atan2(going.y, math.sqrt(going.x ^ 2 + going.z ^ 2)), position.x
  local cos, sin = math.cos(pitch), math.sin(pitch)
  position.x = { x = ahead.x * cos, y = sin, z = ahead.z * cos }
  position.y = { x = -ahead.x * sin, y = cos, z = -ahead.z * sin }
  return position
end

function Weapon.hasAttribute()
  return false
end

return weapons
