-- Players as units. One appears on joining and on each respawn.

return function(bridge, units)
  local sort, read = {}, units.read_motion
  local ordered_blame -- set while an order takes a player's health

  local function full_health(player)
    return math.max(1, player:get_properties().hp_max)
  end

  local function appear(player)
    local name = player:get_player_name()
    local namesake = units.by_name[name]
    if namesake and namesake.sort ~= sort then namesake.sort.remove(namesake) end
    local life = math.min(1, player:get_hp() / full_health(player))
    local unit = { sort = sort, name = name, player = name, type = "player", life = life }
    units.embody(unit, player)
    read(unit)
    units.add(unit)
  end

  -- The engine moves a player only after its respawn callbacks, so arrivals are looked for on each step.
  local function look()
    for _, player in ipairs(core.get_connected_players()) do
      local unit = units.by_object[player]
      if unit then
        read(unit)
        units.follow(unit)
      elseif player:get_hp() > 0 then
        appear(player)
      end
    end
  end
  bridge.on_step(look)

  bridge.on_begin(function()
    for _, unit in pairs(units.by_name) do
      if unit.sort == sort then units.add(unit) end
    end
  end)

  local function blame_for(player, reason)
    if ordered_blame then return ordered_blame end
    if reason.object then return units.blame(reason.object, player) end
    return { weapon = reason.node or reason.type ~= "set_hp" and reason.type or nil }
  end

  core.register_on_player_hpchange(bridge.guarded(function(player, change, reason)
    local unit = units.by_object[player]
    if not unit then return end
    local life = math.max(0, math.min(1, (player:get_hp() + change) / full_health(player)))
    if change >= 0 then
      if life > unit.life then units.heal(unit, life) end
    elseif not player:get_armor_groups().immortal then
      units.hit(unit, life, blame_for(player, reason))
    end
  end))

  core.register_on_dieplayer(bridge.guarded(function(player, reason)
    local unit = units.by_object[player]
    if unit then units.gone(unit, "destroyed", blame_for(player, reason)) end
  end))

  core.register_on_leaveplayer(bridge.guarded(function(player)
    local unit = units.by_object[player]
    if unit then units.gone(unit, "vacated") end
    bridge.people.note_leaving(player:get_player_name())
  end))

  function sort.place(unit, pos, heading, velocity)
    local player = unit.object
    player:set_pos(pos)
    if heading then player:set_look_horizontal(units.yaw_of(heading)) end
    if velocity then player:add_velocity(vector.subtract(velocity, player:get_velocity())) end
    unit.track = nil
    read(unit)
    units.tell_course(unit)
  end

  function sort.damage(unit, share, blame)
    local player = unit.object
    if player:get_armor_groups().immortal then return "is a player who cannot be hurt, since damage is off" end
    local health = math.max(0, player:get_hp() - math.max(1, math.floor(share * full_health(player) + 0.5)))
    ordered_blame = blame
    local worked, problem = pcall(player.set_hp, player, health)
    ordered_blame = nil
    assert(worked, problem)
  end

  function sort.heal(unit, share)
    local player, full = unit.object, full_health(unit.object)
    player:set_hp(math.min(full, player:get_hp() + math.max(1, math.floor(share * full + 0.5))))
  end

  function sort.destroy(unit, blame)
    return sort.damage(unit, 1, blame) or unit.object and "is a player whom another mod kept alive" or nil
  end

  function sort.remove()
    return "is a player, who is never removed"
  end
end
