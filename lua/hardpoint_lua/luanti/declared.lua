-- The calls and events of luanti.api.toml. They use only what any other mod of the game could.

local MOST_ITEMS, MOST_NODES, MOST_PHYSICS, MAP_EDGE_METRES = 65535, 4096, 100, 31000

local function refuse(text, ...)
  error(text:format(...), 0)
end

local function player_named(name)
  for _, player in ipairs(core.get_connected_players()) do
    if player:get_player_name():lower() == name:lower() then return player end
  end
  refuse("'%s' is not in the game", name)
end

-- Only a name is taken. The game's item strings also carry metadata, which some mods run as code.
local function known(registered, name, what)
  name = core.registered_aliases[name] or name
  return name ~= "" and name ~= "ignore" and registered[name] and name or refuse("the game has no %s '%s'", what, name)
end

local function within(value, lowest, highest, what)
  return value >= lowest and value <= highest and value or refuse("%s must be from %g to %g", what, lowest, highest)
end

local function loaded_node(pos)
  if math.max(math.abs(pos.x), math.abs(pos.y), math.abs(pos.z)) > MAP_EDGE_METRES then return nil end
  if not core.get_node_or_nil(pos) then core.load_area(pos) end
  local node = core.get_node(pos)
  return node.name ~= "ignore" and node or nil
end

local function give(player, item, count)
  local inventory, name = player_named(player):get_inventory(), known(core.registered_items, item, "item")
  local wanted, given = within(count or 1, 0, MOST_ITEMS, "count"), 0
  while given < wanted do
    local size = math.min(wanted - given, ItemStack(name):get_stack_max())
    local added = size - inventory:add_item("main", ItemStack({ name = name, count = size })):get_count()
    if added == 0 then break end
    given = given + added
  end
  return given
end

local function take(player, item, count)
  local inventory, name = player_named(player):get_inventory(), known(core.registered_items, item, "item")
  local wanted, taken = within(count or 1, 0, MOST_ITEMS, "count"), 0
  for index, stack in ipairs(inventory:get_list("main")) do
    if stack:get_name() == name and taken < wanted then
      taken = taken + stack:take_item(wanted - taken):get_count()
      inventory:set_stack("main", index, stack)
    end
  end
  return taken
end

local function items(player)
  local counts = {}
  for _, stack in ipairs(player_named(player):get_inventory():get_list("main")) do
    if not stack:is_empty() then counts[stack:get_name()] = (counts[stack:get_name()] or 0) + stack:get_count() end
  end
  return counts
end

local function set_physics(player, speed, jump, gravity)
  local physics = { speed = speed, jump = jump, gravity = gravity }
  for name, value in pairs(physics) do within(value, name == "gravity" and -MOST_PHYSICS or 0, MOST_PHYSICS, name) end
  player_named(player):set_physics_override(physics)
end

return function(bridge)
  local offer, emit = bridge.offers.api.offer, bridge.offers.api.emit

  offer("luanti.give", give)
  offer("luanti.take", take)
  offer("luanti.items", items)
  offer("luanti.set_physics", set_physics)
  offer("luanti.node", function(pos) return (loaded_node(vector.round(pos)) or {}).name end)
  offer("luanti.set_time", function(hour) core.set_timeofday(within(hour, 0, 24, "hour") / 24 % 1) end)

  offer("luanti.set_nodes", function(positions, node)
    local name, count = known(core.registered_nodes, node, "node"), 0
    within(#positions, 0, MOST_NODES, "the number of places")
    for _, place in ipairs(positions) do
      local pos = vector.round(place)
      if loaded_node(pos) then
        core.set_node(pos, { name = name })
        bridge.note_ground_change(pos)
        count = count + 1
      end
    end
    return count
  end)

  -- Other mods' machines dig and place too, as stand-ins for a player or as nobody. A result would take the item.
  local tell = bridge.guarded(function(event, user, data)
    data.player = user and user.get_player_name and user:get_player_name()
    if data.player and core.get_player_by_name(data.player) == user then emit(event, data) end
  end)

  core.register_on_dignode(function(pos, node, digger)
    tell("luanti.node_dug", digger, { node = node.name, position = pos })
  end)
  core.register_on_placenode(function(pos, node, placer)
    tell("luanti.node_placed", placer, { node = node.name, position = pos })
  end)

  -- The engine has no callback for all items.
  core.register_on_mods_loaded(bridge.guarded(function()
    for name, definition in pairs(core.registered_items) do
      local theirs = definition.on_use
      if theirs then
        rawset(definition, "on_use", function(stack, user, ...)
          tell("luanti.item_used", user, { item = name })
          return theirs(stack, user, ...)
        end)
      end
    end
  end))
end
