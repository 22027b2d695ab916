-- The tasks that fire, which `_dcs_tasks` carries out. Each gives an activity, as task_steps.lua describes.
local api = import("api")
local ammunition = import("api_objects/ammunition")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local gaps = import("api_gaps/notes")
local mission = import("api_mission/tables")
local G, hp, service = api.globals, api.hp, api.hp.use("_dcs_tasks")

--- The editor's "Auto", less guns.
local ANY_BUT_GUNS = G.Weapon.flag.AnyBomb + G.Weapon.flag.AnyRocket + G.Weapon.flag.AnyMissile
local attacks = {}

local function positive(value)
  value = tonumber(value)
  return value and value > 0 and value < math.huge and value or nil
end

--- Each of these fills in what a task aims at, or gives the reason why it cannot.
local function at_units(task, params)
  local is_unit = string.find(task.name, "Unit$")
  local wanted = tonumber(is_unit and params.unitId or params.groupId)
  task.targets = {}
  for _, unit in ipairs(entities.unit_list) do
    if (is_unit and unit or unit.group).editor_id == wanted and entities.exists(unit) then
      task.targets[#task.targets + 1] = unit.name
    end
  end
  return not task.targets[1] and "no live target has its id"
end

local function at_point(task, params)
  local point = type(params.point) == "table" and params.point or params
  task.x, task.z = tonumber(point.x), tonumber(point.z or point.y)
  task.radius = positive(params.radius or params.zoneRadius)
  return not (task.x and task.z) and "give it a point, or x and y"
end

local function at_runway(task, params)
  for _, base in ipairs(G.world.getAirbases()) do
    if handles.record_of(base).field and handles.record_of(base).editor_id == tonumber(params.runwayId) then
      return at_point(task, { point = G.Object.getPoint(base) })
    end
  end
  return "no airfield has its runwayId"
end

local function at_anything() end

local function order(run, id, params, aim)
  local group, task = run.group, { name = id, weapon_flags = positive(params.weaponType), attributes = {} }
  task.expend = type(params.expend) == "string" and params.expend or nil
  task.rounds = params.expendQtyEnabled ~= false and positive(params.expendQty) or nil
  task.passes = params.attackQtyLimit and positive(params.attackQty) or nil
  task.max_distance = params.maxDistEnabled ~= false and positive(params.maxDist) or nil
  for _, attribute in ipairs((mission.items(params.targetTypes))) do
    task.attributes[#task.attributes + 1] = type(attribute) == "string" and attribute or nil
  end
  if entities.flies(group) and (aim == at_point or aim == at_runway) and not string.find(id, "^Engage") then
    task.passes = positive(params.attackQty) or 1
    task.weapon_flags = task.weapon_flags or id ~= "Strafing" and ANY_BUT_GUNS or nil
  end
  local problem = aim(task, params)
  if problem then
    hp.warn(("the %s task of '%s' does nothing: %s."):format(id, group.name, problem))
  elseif entities.first_unit(group) then
    ammunition.arm(group)
    return service.fire(group.name, task, run.rank) or gaps.note("the task " .. id, "the group " .. group.name)
  end
end

local AIMS = {
  FireAtPoint = at_point,
  Bombing = at_point,
  CarpetBombing = at_point,
  Strafing = at_point,
  AttackMapObject = at_point,
  BombingRunway = at_runway,
  AttackUnit = at_units,
  AttackGroup = at_units,
  EngageUnit = at_units,
  EngageGroup = at_units,
  EngageTargets = at_anything,
  EngageTargetsInZone = at_point,
}

for id, aim in pairs(AIMS) do
  attacks[id] = function(group, params, run)
    local given = order(run, id, params, aim)
    return given and {
      is_en_route = string.find(id, "^Engage") ~= nil,
      is_over = function()
        return not service.is_firing(group.name, given)
      end,
      stop = function()
        service.cease(group.name, given)
      end,
    }
  end
end

return attacks
