-- Group.
local api = import("api")
local entities = import("api_entities")
local G, world, of = api.globals, api.hp.use("world"), entities.of
local Group = entities.class(G.Group, "Group")

Group.getName, Group.getID, Group.getCoalition = G.Object.getName, G.Object.getID, G.Object.getCoalition

function Group.getByName(name)
  local group = entities.groups[name]
  return group and entities.first_unit(group) and entities.handle(group, Group) or nil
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
    units[#units + 1] = entities.exists(unit) and entities.unit_handle(unit) or nil
  end
  return units
end
Group.getUnits = units_of

function Group.getUnit(group, index)
  return units_of(group)[index]
end

function Group.getSize(group)
  return #units_of(group)
end

function Group.getInitialSize(group)
  return #of(group).units
end

function Group.destroy(group)
  for _, unit in ipairs(of(group).units) do
    import("api_events").remove(unit)
  end
end

function Group.activate(handle)
  local group = of(handle)
  -- The world has no late group that was saved into the .miz after the start.
  local is_new = group.data.lateActivation and not world.group(group.name) and entities.first_unit(group)
  if group.waiting or is_new then
    import("api_coalition").spawn(group)
  elseif entities.first_unit(group) and world.group(group.name) and world.activate(group.name) then
    for _, unit in ipairs(group.units) do
      entities.adopt(unit.name)
    end
  end
end

function Group.enableEmission(group, on)
  for _, unit in ipairs(of(group).units) do
    unit.silent = not on
  end
end

return {}
