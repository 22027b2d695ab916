-- The fixed set of orders. Each raises the reason if it cannot be done.

local MAP_EDGE_METRES = 31000

local function refuse(text, ...)
  error(text:format(...), 0)
end

local function blame_in(order)
  return { by = order.by, weapon = order.weapon }
end

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")
  local units, calls = bridge.units, {}

  local function place_in(order)
    local pos = bridge.to_game(order.at)
    if math.max(math.abs(pos.x), math.abs(pos.y), math.abs(pos.z)) > MAP_EDGE_METRES then
      refuse("that is outside the map, which ends %d m from its middle", MAP_EDGE_METRES)
    end
    return pos
  end

  local function route_in(order)
    local route = {}
    for index, waypoint in ipairs(order.route or {}) do
      if waypoint.speed <= 0 then refuse("waypoint %d needs a speed above 0", index) end
      route[index] = { pos = place_in(waypoint), on_ground = waypoint.on_ground, speed = waypoint.speed }
    end
    return route
  end

  local function find(order)
    return units.by_name[order.unit] or refuse("the game has no unit '%s'", tostring(order.unit))
  end

  local function have(unit, deed, ...)
    local act = unit.sort[deed] or refuse("'%s' was not spawned by a host, so it takes no %s", unit.name, deed)
    local problem = act(unit, ...)
    if problem then refuse("'%s' %s", unit.name, problem) end
  end

  local function place(order, velocity)
    local unit, pos = find(order), place_in(order)
    -- The engine would ignore the new position.
    if unit.object and unit.object:get_attach() then
      refuse("'%s' is attached to something, such as a boat, and moves only with that", unit.name)
    end
    local function put()
      if order.on_ground then pos.y = bridge.ground_at(pos) or pos.y end
      have(unit, "place", pos, order.heading, velocity, order.on_ground)
    end
    unit.last_move = order
    if not (unit.player and order.on_ground) or bridge.ground_at(pos) then return put() end
    -- A guess at the ground could bury a player, so they wait until the map there has been made.
    bridge.load_ground(pos, function()
      if unit.last_move == order and unit.object then put() end
    end)
  end

  function calls.spawn(order)
    local problem = units.spawn({
      name = order.name, type = order.type, side = order.side, kind = order.kind, group = order.group,
      attributes = order.attributes, pos = place_in(order), on_ground = order.on_ground, late = order.late or nil,
      heading = order.heading or 0, route = route_in(order), loop = order.loop,
    })
    if problem then refuse("%s", problem) end
  end

  function calls.activate(order)
    local problem = units.activate(order.group)
    if problem then refuse("%s", problem) end
  end

  function calls.move(order)
    place(order)
  end

  function calls.steer(order)
    place(order, bridge.to_game(order.velocity))
  end

  function calls.route(order)
    have(find(order), "route", route_in(order), order.loop)
  end

  function calls.remove(order)
    have(find(order), "remove")
  end

  function calls.destroy(order)
    have(find(order), "destroy", blame_in(order))
  end

  function calls.damage(order)
    local unit = find(order)
    if order.share > 0 then have(unit, "damage", order.share, blame_in(order)) end
  end

  function calls.heal(order)
    local unit = find(order)
    if order.share > 0 then have(unit, "heal", order.share) end
  end

  function calls.kick(order)
    if not core.kick_player(order.player, order.reason ~= "" and looks.text(order.reason) or nil) then
      refuse("'%s' is not in the game", order.player)
    end
  end

  function calls.explode(order)
    local blamed = order.by_player or (units.by_name[order.by] or {}).player
    local centre, lethal, reach = place_in(order), order.lethal, order.reach
    local caught = {}
    for _, unit in pairs(units.by_name) do
      local metres = vector.distance(centre, unit.pos)
      if metres < reach and not unit.late then caught[#caught + 1] = { unit = unit, metres = metres } end
    end
    table.sort(caught, function(a, b)
      if a.metres ~= b.metres then return a.metres < b.metres end
      return a.unit.name < b.unit.name
    end)
    for _, each in ipairs(caught) do
      local unit, share = each.unit, each.metres <= lethal and 1 or (reach - each.metres) / (reach - lethal)
      if units.by_name[unit.name] == unit and not bridge.refuses_harm(unit, blamed) then
        unit.sort.damage(unit, share, blame_in(order))
      end
    end
    core.add_particle({
      pos = centre, size = 10 * math.min(math.max(lethal, 1), 10), expirationtime = 0.4, glow = 14,
      texture = "[combine:16x16^[noalpha^[colorize:#ffa030:255^[opacity:170",
    })
  end

  for call in pairs(calls) do bridge.accepts[#bridge.accepts + 1] = call end
  table.sort(bridge.accepts)

  function bridge.commands.order(order)
    if order.takes then return bridge.offers.carry_out(order) end
    local call = calls[order.call] or refuse("there is no such order")
    call(order)
  end
end
