-- Marks, lasers, weapons, smoke and flares. They are HUD elements and particles, since an entity is seen by everyone.
--
-- A drawing may have `hud` elements, a particle `spawner`, and `paint(viewer, eye)` for brief particles.

local PAINT_SECONDS, PAINT_LIFE, PAINT_MICROSECONDS = 0.2, 0.3, 500
local BEAM_DOTS, SIGHT_METRES, COAST_SECONDS, LONGEST_LABEL = 48, 1000, 1, 200
local METRE = 10 -- in a particle's size

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")
  local drawings = {} -- by key

  local function hide(drawing, name)
    local view, player = drawing.views[name], core.get_player_by_name(name)
    drawing.views[name] = nil
    if not view then return end
    if view.spawner then core.delete_particlespawner(view.spawner) end
    for _, id in ipairs(player and view or {}) do player:hud_remove(id) end
  end

  local function show(drawing, player)
    local name, view = player:get_player_name(), {}
    if drawing.views[name] or drawing.to and not drawing.to[name] then return end
    drawing.views[name] = view
    for _, element in ipairs(drawing.hud or {}) do view[#view + 1] = player:hud_add(element) end
    if drawing.spawner then
      drawing.spawner.playername = name
      view.spawner = core.add_particlespawner(drawing.spawner)
    end
  end

  local function erase(key)
    local drawing = drawings[key]
    drawings[key] = nil
    for name in pairs(drawing and drawing.views or {}) do hide(drawing, name) end
  end

  local function draw(command, drawing)
    local before = drawings[command.key]
    erase(command.key)
    drawing.to, drawing.views, drawing.paint_at = command.to and {}, {}, before and before.paint_at or 0
    for _, name in ipairs(command.to or {}) do drawing.to[name] = true end
    drawings[command.key] = drawing
    for _, player in ipairs(core.get_connected_players()) do show(drawing, player) end
  end

  -- White reads best on any ground, so only the icon has the color.
  local function label(pos, text, rise)
    return looks.hud("waypoint", {
      world_pos = pos, name = looks.line(text, LONGEST_LABEL), number = looks.color("white"),
      precision = 0, offset = { x = 0, y = -rise },
    })
  end

  local function icon(pos, texture)
    return looks.hud("image_waypoint", { world_pos = pos, text = texture, scale = { x = 1, y = 1 } })
  end

  local function corners(color)
    local rectangles = {}
    for _, x in ipairs({ 0, 1 }) do
      for _, y in ipairs({ 0, 1 }) do
        rectangles[#rectangles + 1] = { x * 18, y * 22, 6, 2, color }
        rectangles[#rectangles + 1] = { x * 22, y * 18, 2, 6, color }
      end
    end
    return looks.picture(24, rectangles)
  end

  local function dot(viewer, pos, metres, texture, velocity, seconds)
    core.add_particle({
      playername = viewer, pos = pos, velocity = velocity, size = metres * METRE, texture = texture, glow = 14,
      expirationtime = seconds or PAINT_LIFE,
    })
  end

  function bridge.commands.mark(command)
    local pos, color = bridge.to_game(command.at), command.color
    draw(command, { hud = { icon(pos, corners(color)), label(pos, command.text or "", 46) } })
  end

  -- A player's beam starts at the hand, since from the eye its holder would see only a point.
  local function source_of(unit)
    local pos, player = bridge.position_of(unit), core.get_player_by_name(unit)
    if not (pos and player) then return pos and vector.offset(pos, 0, 1, 0) end
    local ahead, yaw = player:get_look_dir(), player:get_look_horizontal()
    pos = vector.offset(pos, 0.5 * math.cos(yaw), player:get_properties().eye_height - 0.35, 0.5 * math.sin(yaw))
    return vector.add(pos, ahead)
  end

  function bridge.commands.laser(command)
    local spot, red = bridge.to_game(command.at), looks.paint("red")
    local function paint(viewer, eye)
      local from, far = command.from and source_of(command.from), math.max(1, vector.distance(eye, spot))
      local near = from and math.max(1, vector.distance(eye, from))
      if math.min(far, near or far) > SIGHT_METRES then return end
      dot(viewer, spot, 0.3, red)
      -- The dots are spaced and sized to look even from where the viewer stands.
      for index = 0, from and BEAM_DOTS - 1 or -1 do
        local share = index * near / (index * near + (BEAM_DOTS - index) * far)
        local pos = vector.add(from, vector.multiply(vector.subtract(spot, from), share))
        dot(viewer, pos, vector.distance(eye, pos) * 0.008, red)
      end
    end
    local code = type(command.code) == "number" and ("%d"):format(command.code) or command.code
    local cross = looks.picture(12, { { 0, 4, 12, 4, "red" }, { 4, 0, 4, 12, "red" }, { 4, 4, 4, 4, "white" } })
    draw(command, { paint = paint, hud = { icon(spot, cross), label(spot, code, -28) } })
  end

  function bridge.commands.weapon(command)
    local start, velocity, drawn_at = bridge.to_game(command.at), bridge.to_game(command.velocity), bridge.time
    local function paint(viewer, eye)
      local seconds = bridge.time - drawn_at
      local pos = vector.add(start, vector.multiply(velocity, seconds))
      local metres = vector.distance(eye, pos)
      if seconds > COAST_SECONDS or metres > SIGHT_METRES then return end
      local size = math.max(0.5, metres * 0.02)
      dot(viewer, pos, size, looks.paint("orange"), velocity)
      for back = 1, 3 do
        local puff = vector.subtract(pos, vector.multiply(velocity, PAINT_SECONDS * back / 3))
        dot(viewer, puff, size * 0.7, looks.paint("white"), nil, 2)
      end
    end
    draw(command, { paint = paint })
  end

  function bridge.commands.smoke(command)
    local pos = bridge.to_game(command.at)
    draw(command, { spawner = {
      amount = 12, time = 0, texture = looks.paint(command.color, 170), glow = 4,
      minpos = vector.offset(pos, -0.4, 0, -0.4), maxpos = vector.offset(pos, 0.4, 0.5, 0.4),
      minvel = vector.new(-0.2, 2, -0.3), maxvel = vector.new(0.6, 3, 0.3),
      minexptime = 4, maxexptime = 8, minsize = 0.6 * METRE, maxsize = 1.6 * METRE,
    } })
  end

  function bridge.commands.flare(command)
    core.add_particle({
      pos = bridge.to_game(command.at), velocity = vector.new(0, 20, 0), acceleration = vector.new(0, -5, 0),
      expirationtime = 7, size = 1.2 * METRE, texture = looks.paint(command.color), glow = 14,
    })
  end

  function bridge.commands.erase(command)
    erase(command.key)
  end

  bridge.on_clear(function()
    for key in pairs(drawings) do erase(key) end
  end)

  local paint = bridge.guarded(function(drawing)
    drawing.paint_at = bridge.time + PAINT_SECONDS
    for name in pairs(drawing.views) do
      local player = core.get_player_by_name(name)
      if player then drawing.paint(name, vector.offset(player:get_pos(), 0, 1.5, 0)) end
    end
  end)

  -- With more to paint than a step has time for, what has waited longest goes first.
  bridge.on_step(function()
    local due = {}
    for _, drawing in pairs(drawings) do
      if drawing.paint and drawing.paint_at <= bridge.time then due[#due + 1] = drawing end
    end
    table.sort(due, function(a, b) return a.paint_at < b.paint_at end)
    local deadline = core.get_us_time() + PAINT_MICROSECONDS
    for _, drawing in ipairs(due) do
      paint(drawing)
      if core.get_us_time() > deadline then break end
    end
  end)

  core.register_on_joinplayer(bridge.guarded(function(player)
    for _, drawing in pairs(drawings) do show(drawing, player) end
  end))

  core.register_on_leaveplayer(bridge.guarded(function(player)
    for _, drawing in pairs(drawings) do hide(drawing, player:get_player_name()) end
  end))
end
