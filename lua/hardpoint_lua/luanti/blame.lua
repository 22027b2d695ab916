-- Who is behind a blow. The engine knows only what struck, so a shooter is looked for where mods usually keep one.

local SHOOTER_FIELDS = {
  "_source_object", "_shooter", "shooter", "_shooter_name", "shooter_name", "_thrower", "thrower", "owner_id",
}
-- Pets and vehicles have these too.
local OWNER_FIELDS = { "_user", "user", "player", "_owner", "owner" }

return function(units)
  local function blame_on(object)
    local unit, name = units.by_object[object], object:get_player_name()
    return { by = unit and unit.name, by_player = name ~= "" and name or nil }
  end

  ---A mod may keep an object, a player's name, or an object as text. The player may have died or left since.
  local function named_by(value)
    if type(value) == "userdata" then return value.get_player_name and blame_on(value) end
    if type(value) ~= "string" or value == "" then return nil end
    if value:find(" ") then -- which no player's name has
      for object in pairs(units.by_object) do
        if tostring(object) == value then return blame_on(object) end
      end
    elseif core.get_player_by_name(value) then
      return blame_on(core.get_player_by_name(value))
    elseif core.player_exists(value) then
      return { by_player = value }
    end
  end

  local function first_named(entity, fields)
    for _, field in ipairs(fields) do
      local blame = named_by(entity[field])
      if blame and (blame.by or blame.by_player) then return blame end
    end
  end

  ---@param puncher userdata?
  ---@param victim userdata? Explosions have it punch itself, which blames nobody
  ---@return { by: string?, by_player: string?, weapon: string? }
  return function(puncher, victim)
    if not puncher or puncher == victim then return {} end
    local entity = puncher.get_luaentity and puncher:get_luaentity()
    local blame = blame_on(puncher)
    if not entity then
      local item = puncher:get_wielded_item():get_name()
      blame.weapon = item ~= "" and item or nil
      return blame
    end
    local acts_by_itself = blame.by or entity._cmi_is_mob or entity.is_mob or tonumber(entity.hp or entity.health)
    local shooter = first_named(entity, SHOOTER_FIELDS) or not acts_by_itself and first_named(entity, OWNER_FIELDS)
    if shooter or not blame.by then
      blame = shooter or blame
      blame.weapon = entity.name
    end
    return blame
  end
end
