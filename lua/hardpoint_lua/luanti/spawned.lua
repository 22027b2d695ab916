-- Units that the host spawned. Each is a record that moves by itself, so it keeps going with no player near.

local REFRESH_SECONDS, MOST_UNITS = 0.4, 10000

return function(bridge, units)
  local models = dofile(bridge.folder .. "/models.lua")(bridge, units)
  local sort, spawned, count, made = {}, {}, 0, 0

  local function settle(unit)
    if unit.on_ground then unit.pos.y = bridge.ground_at(unit.pos) or unit.pos.y end
  end

  ---Points a unit at its next waypoint, and notes how long it will take.
  local function aim(unit)
    local waypoint = unit.route and unit.route[unit.leg]
    if not waypoint then
      unit.route, unit.velocity = nil, vector.zero()
      return
    end
    local way = vector.subtract(waypoint.pos, unit.pos)
    unit.on_ground = waypoint.on_ground
    if unit.on_ground then way.y = 0 end
    local metres = vector.length(way)
    unit.seconds_left = metres > 0 and metres / waypoint.speed or 0
    unit.velocity = metres > 0 and vector.multiply(way, waypoint.speed / metres) or vector.zero()
    if way.x ~= 0 or way.z ~= 0 then unit.heading = math.deg(math.atan2(way.x, way.z)) % 360 end
  end

  ---Gives whether it reached a waypoint.
  local function advance(unit, seconds)
    local pos, reached = unit.pos, 0
    -- One lap at most, since a loop may have no length.
    while unit.route and seconds >= unit.seconds_left and reached <= #unit.route do
      local goal = unit.route[unit.leg].pos
      seconds, reached = seconds - unit.seconds_left, reached + 1
      pos.x, pos.y, pos.z = goal.x, unit.on_ground and pos.y or goal.y, goal.z
      unit.leg = unit.loop and unit.leg % #unit.route + 1 or unit.leg + 1
      aim(unit)
    end
    local velocity = unit.velocity
    pos.x, pos.y, pos.z = pos.x + velocity.x * seconds, pos.y + velocity.y * seconds, pos.z + velocity.z * seconds
    if unit.route then unit.seconds_left = math.max(0, unit.seconds_left - seconds) end
    return reached > 0
  end

  local function change_course(unit)
    if unit.late then return end
    unit.moved_at = bridge.time
    units.tell_course(unit)
    models.show(unit)
  end

  local function start(unit)
    settle(unit)
    aim(unit)
    units.add(unit)
    unit.moved_at = bridge.time
    if not unit.late then models.show(unit) end
  end

  local refresh = bridge.guarded(function(unit)
    settle(unit)
    units.follow(unit)
    models.show(unit)
  end)

  bridge.on_step(function()
    local now = bridge.time
    for _, unit in pairs(spawned) do
      if not unit.late then
        local turned = advance(unit, now - unit.moved_at)
        unit.moved_at = now
        if turned or now >= unit.refresh_at then
          unit.refresh_at = unit.refresh_at + math.ceil((now - unit.refresh_at) / REFRESH_SECONDS) * REFRESH_SECONDS
          refresh(unit)
        end
      end
    end
  end)

  local function in_order_made(is_wanted)
    local list = {}
    for _, unit in pairs(spawned) do
      if is_wanted(unit) then list[#list + 1] = unit end
    end
    table.sort(list, function(a, b) return a.number < b.number end)
    return list
  end

  bridge.on_begin(function()
    for _, unit in ipairs(in_order_made(function() return true end)) do units.add(unit) end
  end)

  local function discard(unit)
    models.hide(unit)
    spawned[unit.name], count = nil, count - 1
  end

  ---A new host may spawn what the last one left, so the new unit takes the place of its namesake.
  function units.spawn(unit)
    local namesake = units.by_name[unit.name]
    if namesake and namesake.sort ~= sort or core.get_player_by_name(unit.name) then
      return ("the game already has a '%s'"):format(unit.name)
    end
    if namesake then discard(namesake) end
    if count >= MOST_UNITS then return ("the game is full at %d spawned units"):format(MOST_UNITS) end
    count, made = count + 1, made + 1
    unit.sort, unit.number, unit.life, unit.leg = sort, made, 1, 1
    unit.refresh_at = bridge.time + made % 16 / 16 * REFRESH_SECONDS -- spread over the steps
    spawned[unit.name] = unit
    start(unit)
  end

  function units.activate(group)
    local members = in_order_made(function(unit) return unit.group == group end)
    if not members[1] then return ("the game has no group '%s'"):format(group) end
    for _, unit in ipairs(members) do
      if unit.late then
        unit.late = nil
        start(unit)
      end
    end
  end

  function sort.place(unit, pos, heading, velocity, on_ground)
    unit.pos, unit.heading, unit.on_ground = pos, heading or unit.heading, on_ground
    if velocity then
      unit.route, unit.velocity = nil, velocity
      if on_ground then velocity.y = 0 end
    else
      aim(unit)
    end
    change_course(unit)
  end

  function sort.route(unit, route, loop)
    unit.route, unit.loop, unit.leg = route, loop, 1
    aim(unit)
    change_course(unit)
  end

  function sort.destroy(unit, blame)
    discard(unit)
    units.gone(unit, "destroyed", blame)
  end

  function sort.damage(unit, share, blame)
    units.hit(unit, units.life_after(unit, share), blame)
    if unit.life == 0 then sort.destroy(unit, blame) end
  end

  function sort.heal(unit, share)
    units.heal(unit, units.life_after(unit, -share))
  end

  function sort.remove(unit)
    discard(unit)
    units.gone(unit, "removed")
  end
end
