-- Other mods' entities as units. One in unloaded map sleeps: it keeps its name and place, over restarts too.

local BLAME_SECONDS, CHECK_SECONDS, MISSING_SECONDS, SAME_PLACE_METRES = 1, 1, 5, 1
local ASLEEP = "is in a part of the map that is not loaded"

-- Mob libraries keep health in a field of their own, and leave the engine's alone.
local function health_field(entity)
  return type(entity.health) == "number" and "health" or type(entity.hp) == "number" and "hp" or nil
end

local function health_of(entity)
  local field = health_field(entity)
  return field and entity[field] or entity.object:get_hp()
end

local function write_health(unit)
  unit.health = math.ceil(unit.life * unit.full)
  local field = health_field(unit.entity)
  if field then unit.entity[field] = unit.health else unit.object:set_hp(unit.health) end
end

local function matches(pattern, name)
  return pattern == name or pattern:sub(-1) == "*" and name:sub(1, #pattern - 1) == pattern:sub(1, -2)
end

return function(bridge, units)
  local storage = core.get_mod_storage()
  local sort, read_place = {}, units.read_motion
  local known = {} -- by name, whether or not this host watches their type
  local patterns, watched, hooked = {}, {}, {}
  local unsaved, check_at = false, 0

  for name, saved in pairs(core.deserialize(storage:get_string("entities")) or {}) do
    saved.sort, saved.name, saved.velocity = sort, name, vector.zero()
    known[name] = saved
  end

  local function save()
    local saved = {}
    for name, unit in pairs(known) do
      local pos = { x = unit.pos.x, y = unit.pos.y, z = unit.pos.z }
      saved[name] = { type = unit.type, pos = pos, heading = unit.heading, life = unit.life, full = unit.full }
    end
    storage:set_string("entities", core.serialize(saved))
    unsaved = false
  end

  local function is_watched(type_name)
    if watched[type_name] == nil then
      watched[type_name] = false
      for _, pattern in ipairs(patterns) do
        if matches(pattern, type_name) and not matches("hardpoint:*", type_name) then watched[type_name] = true end
      end
    end
    return watched[type_name]
  end

  local function finish(unit, reason, blame)
    known[unit.name], unsaved = nil, true
    units.gone(unit, reason, blame)
  end

  local function read_health(unit)
    local health, before = health_of(unit.entity), unit.health
    if health == before then return end
    unit.health, unit.full = health, math.max(unit.full, health)
    unit.life = math.max(0, health / unit.full)
    if health > before then return units.heal(unit, unit.life) end
    local blame = unit.punched_at and bridge.time - unit.punched_at <= BLAME_SECONDS and unit.blame or {}
    units.hit(unit, unit.life, blame)
    if health <= 0 then finish(unit, "destroyed", blame) end
  end

  local note_punch = bridge.guarded(function(entity, puncher)
    local unit = units.by_object[entity.object]
    if not unit then return end
    if bridge.refuses_harm(unit, puncher) then return true end
    read_health(unit) -- an earlier punch in this step keeps its own blame
    unit.blame, unit.punched_at = units.blame(puncher, entity.object), bridge.time
  end)

  local note_leaving = bridge.guarded(function(entity, removal)
    local unit = units.by_object[entity.object]
    if not unit then return end
    read_health(unit)
    if not unit.object then return end
    if removal or not entity.object:get_properties().static_save then return finish(unit, "removed") end
    read_place(unit)
    unit.velocity, unit.entity, unsaved = vector.zero(), nil, true
    units.embody(unit, nil)
    units.tell_course(unit)
  end)

  -- The engine has no callbacks for all entities, so ours go before those of each watched type.
  local function hook(type_name)
    local definition = core.registered_entities[type_name]
    if hooked[type_name] or not definition then return end
    hooked[type_name] = true
    for callback, note in pairs({ on_punch = note_punch, on_deactivate = note_leaving }) do
      local theirs = definition[callback]
      definition[callback] = function(...) -- luacheck: ignore 122
        if note(...) == true then return true end
        if theirs then return theirs(...) end
      end
    end
  end

  -- Many mods save every field of an entity. One of any other mod is known by where it fell asleep.
  local function sleeper_for(entity, pos)
    if entity._hardpoint_name then
      local unit = known[entity._hardpoint_name]
      return unit and not unit.object and unit.type == entity.name and unit or nil
    end
    local nearest, least = nil, SAME_PLACE_METRES
    for _, unit in pairs(known) do
      if not unit.object and unit.type == entity.name then
        local distance = vector.distance(unit.pos, pos)
        if distance < least then nearest, least = unit, distance end
      end
    end
    return nearest
  end

  local function name_for(entity)
    local name = entity._hardpoint_name
    while not name or known[name] or units.by_name[name] do
      storage:set_int("named", storage:get_int("named") + 1)
      name = ("%s %d"):format(entity.name, storage:get_int("named"))
    end
    return name
  end

  local function adopt(entity)
    local pos = entity.object:get_pos()
    local health = pos and health_of(entity)
    if not pos or health <= 0 then return end
    hook(entity.name)
    local unit = sleeper_for(entity, pos) or { sort = sort, name = name_for(entity), type = entity.name, full = health }
    unit.entity, unit.health, unit.full, unit.missing = entity, health, math.max(unit.full, health), nil
    unit.life = health / unit.full
    entity._hardpoint_name, known[unit.name], unsaved = unit.name, unit, true
    units.embody(unit, entity.object)
    read_place(unit)
    if units.by_name[unit.name] ~= unit then units.add(unit) end
  end

  local look_at = bridge.guarded(function(entity)
    local unit = units.by_object[entity.object]
    if not unit then return adopt(entity) end
    read_health(unit)
    if unit.object then
      read_place(unit)
      units.follow(unit)
    end
  end)

  local function look()
    for _, entity in pairs(core.luaentities) do
      if is_watched(entity.name) then look_at(entity) end
    end
  end

  -- A sleeper that does not wake with its part of the map was deleted meanwhile, as by /clearobjects.
  local function drop_missing_and_save()
    for name, unit in pairs(known) do
      if unit.object then
        if not unit.object:get_pos() then finish(unit, "removed") end
      elseif units.by_name[name] == unit and core.compare_block_status(unit.pos, "active") then
        unit.missing = (unit.missing or 0) + CHECK_SECONDS
        if unit.missing > MISSING_SECONDS then finish(unit, "removed") end
      else
        unit.missing = nil
      end
    end
    if unsaved then save() end
  end

  bridge.on_step(function()
    if patterns[1] then look() end
    if bridge.time >= check_at then
      check_at = bridge.time + CHECK_SECONDS
      drop_missing_and_save()
    end
  end)
  core.register_on_shutdown(bridge.guarded(save))

  bridge.on_begin(function(command)
    patterns, watched = command.watch or {}, {}
    for _, unit in pairs(known) do
      if is_watched(unit.type) then units.add(unit) else units.forget(unit) end
    end
    look()
  end)

  function sort.place(unit, pos, heading, velocity, on_ground)
    local object = unit.object
    if not object then return ASLEEP end
    if on_ground then pos.y = pos.y - object:get_properties().collisionbox[2] end
    object:set_pos(pos)
    if heading then object:set_yaw(units.yaw_of(heading)) end
    if velocity then object:set_velocity(velocity) end
    unit.track = nil
    read_place(unit)
    units.tell_course(unit)
  end

  function sort.destroy(unit, blame)
    local object, entity = unit.object, unit.entity
    if not object then return ASLEEP end
    finish(unit, "destroyed", blame)
    local field = health_field(entity)
    if field then entity[field] = 0 end
    if field and entity.check_for_death then
      entity:check_for_death({ type = "unknown" }) -- Mobs Redo's own death, with its drops
    else
      object:set_hp(0)
      object:remove()
    end
  end

  function sort.damage(unit, share, blame)
    if not unit.object then return ASLEEP end
    units.hit(unit, units.life_after(unit, share), blame)
    if unit.life == 0 then return sort.destroy(unit, blame) end
    write_health(unit)
  end

  function sort.heal(unit, share)
    if not unit.object then return ASLEEP end
    units.heal(unit, units.life_after(unit, -share))
    write_health(unit)
  end

  function sort.remove(unit)
    local object = unit.object
    if not object then return ASLEEP end
    finish(unit, "removed")
    object:remove()
  end
end
