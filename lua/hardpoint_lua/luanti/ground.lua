-- The ground's heights, read from the map's nodes, and where they have changed.

local BLOCK, SEARCH_METRES, EMERGE_METRES = 16, 64, 40
local MICROSECONDS_PER_STEP, MOST_POINTS, EMERGE_SECONDS, DUG_SECONDS = 400, 1000, 10, 1
local floor = math.floor

local function is_ground(name)
  local node = core.registered_nodes[name]
  if not node then return true end
  local groups = node.groups or {}
  return (node.walkable or node.liquidtype ~= "none") and not (groups.leaves or groups.tree)
end

---The top of the highest ground or water near a position, or nil if that part of the map is not loaded.
local function height_near(pos)
  local x, z, middle = floor(pos.x + 0.5), floor(pos.z + 0.5), floor(pos.y + 0.5)
  local at, bottom = { x = x, y = middle + SEARCH_METRES, z = z }, { x = x, y = middle - SEARCH_METRES, z = z }
  local under_sky = false
  while at.y > bottom.y do
    local node = core.get_node_or_nil(at)
    if not node or node.name == "ignore" then
      under_sky, at.y = false, floor(at.y / BLOCK) * BLOCK - 1
    elseif node.name == "air" then
      local clear, stop = core.line_of_sight(at, bottom)
      if clear then return nil end
      under_sky, at.y = true, math.min(stop.y, at.y - 1)
    elseif is_ground(node.name) then
      return under_sky and at.y + 0.5 or nil
    else
      under_sky, at.y = true, at.y - 1
    end
  end
end

-- The surface is looked for at the level of the nearest player, unless they are down a mine.
local function level_near(pos)
  local level, least = 0, math.huge
  for _, player in ipairs(core.get_connected_players()) do
    local at = player:get_pos()
    local distance = (at.x - pos.x) ^ 2 + (at.z - pos.z) ^ 2
    if distance < least then level, least = math.max(0, at.y), distance end
  end
  return level
end

return function(bridge)
  ---A flying player is far above the ground, so sea level is tried too.
  function bridge.ground_at(pos)
    return height_near(pos) or math.abs(pos.y) > EMERGE_METRES and height_near({ x = pos.x, y = 0, z = pos.z }) or nil
  end

  ---Calls `f` once `ground_at` can see all that it looks at.
  function bridge.load_ground(pos, f)
    local low, high = vector.offset(pos, 0, -SEARCH_METRES, 0), vector.offset(pos, 0, SEARCH_METRES, 0)
    core.emerge_area(low, high, function(_, _, left)
      if left == 0 then core.after(0, bridge.guarded(f)) end
    end)
  end

  local questions, dug, tell_dug_at = {}, {}, 0
  bridge.on_clear(function() questions, dug = {}, {} end)

  function bridge.commands.heights(command)
    local west = bridge.to_game({ command.x, 0, command.z })
    west.y = level_near(west)
    local count = math.min(command.count, MOST_POINTS)
    local question = { tag = command.tag, west = west, step = command.step, count = count, row = {} }
    questions[#questions + 1] = question
    -- The engine loads the map on another thread. It never calls back for a place outside the world.
    question.ready_at = bridge.time + EMERGE_SECONDS
    local length = math.min(question.step * (count - 1), MOST_POINTS)
    local low, high = vector.offset(west, 0, -EMERGE_METRES, 0), vector.offset(west, length, EMERGE_METRES, 0)
    core.emerge_area(low, high, function(_, _, left)
      if left == 0 then question.ready_at = 0 end
    end)
  end

  bridge.on_step(function()
    local stop_at = core.get_us_time() + MICROSECONDS_PER_STEP
    while questions[1] and questions[1].ready_at <= bridge.time and core.get_us_time() < stop_at do
      local question = questions[1]
      local row = question.row
      if #row < question.count then
        row[#row + 1] = bridge.ground_at(vector.offset(question.west, #row * question.step, 0, 0)) or false
      else
        table.remove(questions, 1)
        bridge.tell({ is = "heights", tag = question.tag, row = row })
      end
    end
  end)

  local note_change = bridge.guarded(function(pos)
    dug[pos.x .. " " .. pos.z] = bridge.from_game(pos)
  end)
  bridge.note_ground_change = note_change
  core.register_on_dignode(note_change)
  core.register_on_placenode(note_change)

  bridge.on_step(function()
    if bridge.time < tell_dug_at or not next(dug) then return end
    for _, at in pairs(dug) do bridge.tell({ is = "dug", at = at }) end
    dug, tell_dug_at = {}, bridge.time + DUG_SECONDS
  end)
end
