-- What players see of a spawned unit. A model is never saved, and exists only where the map is active.

local NAME, HEALTH, DRIFT_METRES = "hardpoint:unit", 20, 0.3
local COLORS = { red = "#c8372d", blue = "#2f6fd6", neutral = "#b9b9a8" }
local SHAPES = { -- width, height and length in metres, and the color of the top
  vehicle = { 2, 1.4, 3.2, "#39422f" },
  infantry = { 0.6, 1.8, 0.6, "#d9b38c" },
  helicopter = { 1.4, 1.4, 4, "#202020" },
  plane = { 5, 0.7, 4, "#e8e8e8" },
  ship = { 3, 2, 8, "#6d7780" },
  static = { 3, 3, 3, "#7a5c3e" },
}

local function paint(color)
  return "[combine:16x16^[noalpha^[colorize:" .. color .. ":255"
end

local function shape_of(unit)
  return SHAPES[unit.kind] or SHAPES.vehicle
end

local function looks(unit)
  local width, height, length, top = unpack(shape_of(unit))
  local color = COLORS[unit.side] or COLORS.neutral
  local side, radius = paint(color), (width + length) / 4
  local box = { -radius, -height / 2, -radius, radius, height / 2, radius }
  return {
    visual_size = { x = width, y = height, z = length }, collisionbox = box, selectionbox = box,
    textures = { paint(top), side, side, side, side .. "^[colorize:#ffffff:70", side .. "^[colorize:#000000:70" },
    nametag = (unit.name:gsub("%c", " ")),
  }
end

return function(bridge, units)
  local take_punch = bridge.guarded(function(object, puncher, damage)
    local unit = units.by_object[object]
    if unit and damage > 0 and not bridge.refuses_harm(unit, puncher) then
      unit.sort.damage(unit, damage / HEALTH, units.blame(puncher, object))
    end
  end)

  core.register_entity(NAME, {
    initial_properties = { visual = "cube", physical = false, static_save = false, hp_max = HEALTH },
    on_activate = function(self, maker)
      if maker ~= NAME then self.object:remove() end
    end,
    on_punch = function(self, puncher, _, _, _, damage)
      take_punch(self.object, puncher, damage)
      return true -- the unit's life is in its record
    end,
  })

  local models = {}

  function models.hide(unit)
    local object = unit.object
    units.embody(unit, nil)
    if object then object:remove() end
  end

  ---Makes, moves or removes a unit's model. Between calls, the engine carries it along.
  function models.show(unit)
    if not core.compare_block_status(unit.pos, "active") then return models.hide(unit) end
    local centre = vector.offset(unit.pos, 0, shape_of(unit)[2] / 2, 0)
    local object = unit.object
    local pos = object and object:get_pos()
    if not pos then
      object = core.add_entity(centre, NAME, NAME)
      units.embody(unit, object)
      if not object then return end
      object:set_properties(looks(unit))
    elseif vector.distance(pos, centre) > DRIFT_METRES then
      object:move_to(centre, true)
    end
    object:set_velocity(unit.velocity)
    object:set_yaw(units.yaw_of(unit.heading))
  end

  return models
end
