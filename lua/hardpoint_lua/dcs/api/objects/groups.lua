-- Group.
local api = import("api")
local answers = import("services").front("_dcs_world")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local G, view, of = api.globals, api.hp.use("_dcs_world"), handles.record_of
local Group = handles.class(G.Group, "Group")

Group.getName, Group.getID, Group.getCoalition = G.Object.getName, G.Object.getID, G.Object.getCoalition

function Group.getByName(name)
  name = type(name) == "number" and tostring(name) or name
  local group = entities.groups[name]
  if not (group and entities.first_unit(group)) then
    group = nil
    for _, member in ipairs(type(name) == "string" and answers.ask("live_members", name) or {}) do
      group = entities.adopt(member).group
    end
  end
  return group and group.kind ~= "static" and handles.new(group, Group) or nil
end

function Group.isExist(group)
  return entities.first_unit(of(group)) ~= nil
end

function Group.getCategory(group)
  return entities.CATEGORIES[of(group).kind]
end
Group.getCategoryEx = Group.getCategory

local function units_of(group)
  local units = {}
  for _, unit in ipairs(of(group).units) do
    units[#units + 1] = entities.exists(unit) and handles.for_unit(unit) or nil
  end
  return units
end
Group.getUnits = units_of

function Group.getUnit(group, index)
  return units_of(group)[tonumber(index)]
end

function Group.getSize(group)
  return #units_of(group)
end

function Group.getInitialSize(group)
  return of(group).size
end

function Group.destroy(group)
  for _, unit in ipairs(of(group).units) do
    G.Object.destroy(handles.for_unit(unit))
  end
end

function Group.activate(group)
  if entities.first_unit(of(group)) then
    view.activate(of(group).name)
  end
end

function Group.enableEmission(group, on)
  if entities.first_unit(of(group)) then
    view.switch(of(group).name, "emission", not not on)
  end
end

return {}
