-- What the mission editor adds to a building, a cargo or a FARP. Without its shape, a static can be invisible.
-- The game's database has it, in the hook's own state.
-- luacheck: read globals db
local LISTS = {
  Fortifications = "Fortification", Warehouses = "Warehouse", Cargos = "Cargo", Heliports = "Heliport",
  GroundObjects = "GroundObject", Personnel = "Personnel", Animals = "Animal", ADEquipments = "ADEquipment",
}
local NEEDS_CATEGORY = { Warehouses = true, Cargos = true, Heliports = true }

return function(type_name)
  for category, list in pairs(LISTS) do
    for _, entry in ipairs((db.Units[category] or {})[list] or {}) do
      if entry.type == type_name then
        return {
          shape_name = entry.ShapeName,
          category = NEEDS_CATEGORY[category] and category or nil,
          mass = category == "Cargos" and entry.mass or nil,
        }
      end
    end
  end
end
