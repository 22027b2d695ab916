-- Each unit's ammunition, which `_dcs_ammunition` counts.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local weapons = import("api_objects/weapons")
local G, service = api.globals, api.hp.use("_dcs_ammunition")

local ammunition = {}

--- The `CLSID`s in a unit's table.
function ammunition.pylons(data)
  local stores, payload = {}, type(data.payload) == "table" and data.payload or {}
  for _, pylon in pairs(type(payload.pylons) == "table" and payload.pylons or {}) do
    stores[#stores + 1] = type(pylon) == "table" and type(pylon.CLSID) == "string" and pylon.CLSID or nil
  end
  table.sort(stores)
  return stores
end

function G.Unit.getAmmo(handle)
  local unit, ammo = handles.record_of(handle), {}
  unit.load = unit.load or service.load(unit.type, unit.kind, ammunition.pylons(unit.data))
  local spent = unit.load[1] and service.spent(unit.name) or {}
  for _, each in ipairs(unit.load) do
    local munition = each[1]
    local count = each[2] - (spent[munition.name] or 0)
    if count > 0 then
      ammo[#ammo + 1] = { count = count, desc = weapons.describe(munition, entities.type_of(unit).ceiling) }
    end
  end
  return ammo[1] and ammo or nil
end

--- Before a group is told to fire.
function ammunition.arm(group)
  local loads = {}
  for _, unit in ipairs(group.units) do
    loads[#loads + 1] = not unit.ended and { unit.name, ammunition.pylons(unit.data) } or nil
  end
  service.carry(loads)
end

return ammunition
