-- The tasks that fire, and each unit's ammunition. Both are kept by `_dcs_attacks`.
local api = import("api")
local entities = import("api_entities")
local weapons = import("api_weapons")
local G, hp = api.globals, api.hp
local service, support = hp.use("_dcs_attacks"), hp.use("_dcs_scripts")

local attacks = { TASKS = { FireAtPoint = true, Bombing = true, AttackUnit = true, AttackGroup = true } }

local function pylons(unit)
  local stores = {}
  for _, pylon in pairs((unit.data.payload or {}).pylons or {}) do
    stores[#stores + 1] = type(pylon) == "table" and type(pylon.CLSID) == "string" and pylon.CLSID or nil
  end
  table.sort(stores)
  return stores
end

function G.Unit.getAmmo(handle)
  local unit, ammo = entities.of(handle), {}
  unit.load = unit.load or service.load(unit.type, unit.kind, pylons(unit))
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

--- The names of the units that a task means, by the editor's id of one unit or of their group.
local function targets(id, params)
  local names, wanted = {}, tonumber(id == "AttackUnit" and params.unitId or params.groupId)
  for _, unit in ipairs(entities.unit_list) do
    if (id == "AttackUnit" and unit or unit.group).editor_id == wanted and entities.exists(unit) then
      names[#names + 1] = unit.name
    end
  end
  return names
end

local function positive(value)
  value = tonumber(value)
  return value and value > 0 and value < math.huge and value or nil
end

function attacks.add(group, id, params)
  local task = { name = id, weapon_flags = positive(params.weaponType) }
  task.expend = type(params.expend) == "string" and params.expend or nil
  task.rounds = params.expendQtyEnabled ~= false and positive(params.expendQty) or nil
  if id == "Bombing" then
    task.passes = positive(params.attackQty) or 1
  elseif params.attackQtyLimit then
    task.passes = positive(params.attackQty)
  end
  if id == "AttackUnit" or id == "AttackGroup" then
    task.targets = targets(id, params)
    if not task.targets[1] then
      return hp.warn(("the %s task of '%s' does nothing: no live target has its id."):format(id, group.name))
    end
  else
    local point = type(params.point) == "table" and params.point or params
    task.x, task.z = tonumber(point.x), tonumber(point.z or point.y)
    task.radius = positive(params.radius or params.zoneRadius)
    if not (task.x and task.z) then
      return hp.warn(("the %s task of '%s' does nothing: give it a point, or x and y."):format(id, group.name))
    end
  end
  local loads = {}
  for index, unit in ipairs(group.units) do
    loads[index] = { unit.name, pylons(unit) }
  end
  if entities.first_unit(group) then
    group.task_is_attack = service.add(group.name, task, loads)
    if not group.task_is_attack then
      support.note_recorded("the task " .. id)
    end
  end
end

--- A group that has gone takes no orders, since another may have its name.
---@param change "push"|"pop"|"clear"
function attacks.change(group, change)
  group.task_is_attack = nil
  if entities.first_unit(group) then
    service[change](group.name)
  end
end

function attacks.is_over(group)
  return group.task_is_attack == true and not service.is_attacking(group.name)
end

return attacks
