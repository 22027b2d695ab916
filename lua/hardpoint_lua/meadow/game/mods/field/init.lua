-- A meadow with a road, trees, a hill and two tools. The engine makes its textures, so there are no files.
local GROUND, ROAD_NORTH, ROAD_WIDTH, HILL = 8, 55, 7, 7

local function speckled(colors)
  local random, texture = PcgRandom(1), "[combine:4x4"
  for pixel = 0, 15 do
    texture = texture .. (":%d,%d=[combine\\:1x1\\^[noalpha\\^[colorize\\:%s\\:255")
      :format(pixel % 4, math.floor(pixel / 4), colors[random:next(1, #colors)])
  end
  return { texture }
end

core.register_node("field:grass", { tiles = speckled({ "#5a8f3c", "#548737", "#629843" }), groups = { crumbly = 1 } })
core.register_node("field:road", { tiles = speckled({ "#b39b6d", "#a89063" }), groups = { crumbly = 1 } })
core.register_node("field:trunk", { tiles = speckled({ "#5d4328", "#6b4e2f" }), groups = { tree = 1 } })
core.register_node("field:leaves", {
  tiles = speckled({ "#2f6428", "#3a7531", "#285722" }),
  groups = { leaves = 1 },
  paramtype = "light",
  sunlight_propagates = true,
})

-- Each part is an x, a y, a width, a height and a color.
local function register_tool(name, description, parts, capabilities)
  local image = "[combine:16x16"
  for _, part in ipairs(parts) do
    image = image .. (":%d,%d=[combine\\:%dx%d\\^[noalpha\\^[colorize\\:%s\\:255"):format(unpack(part))
  end
  core.register_tool(name, { description = description, inventory_image = image, tool_capabilities = capabilities })
end

local SWORD = { { 7, 1, 2, 10, "#d8dde2" }, { 4, 11, 8, 1, "#c9a227" }, { 7, 12, 2, 3, "#5d4328" } }
register_tool("field:sword", "Sword", SWORD, { full_punch_interval = 0.8, damage_groups = { fleshy = 5 } })
register_tool("field:pick", "Pick", { { 2, 2, 12, 2, "#9aa3ab" }, { 7, 4, 2, 11, "#5d4328" } }, {
  groupcaps = { crumbly = { times = { 0.4 }, uses = 0 } },
})
core.register_alias("mapgen_stone", "field:grass")
core.register_alias("mapgen_water_source", "air")
core.register_alias("mapgen_river_water_source", "air")

local function plant(x, z, height)
  for up = -2, 1 do
    local radius = up < 0 and 2 or 1
    for east = -radius, radius do
      for north = -radius, radius do
        core.set_node({ x = x + east, y = GROUND + height + up, z = z + north }, { name = "field:leaves" })
      end
    end
  end
  for up = 1, height do
    core.set_node({ x = x, y = GROUND + up, z = z }, { name = "field:trunk" })
  end
end

core.register_on_generated(function(low, high, seed)
  if GROUND < low.y or GROUND > high.y then
    return
  end
  for z = math.max(low.z, ROAD_NORTH - (ROAD_WIDTH - 1) / 2), math.min(high.z, ROAD_NORTH + (ROAD_WIDTH - 1) / 2) do
    for x = low.x, high.x do
      core.set_node({ x = x, y = GROUND, z = z }, { name = "field:road" })
    end
  end
  for x = math.max(low.x, -2 * HILL), math.min(high.x, 2 * HILL) do
    for z = math.max(low.z, -2 * HILL), math.min(high.z, 2 * HILL) do
      for up = 1, math.min(HILL, HILL + 2 - math.sqrt(x * x + z * z) * 0.7) do
        core.set_node({ x = x, y = GROUND + up, z = z }, { name = "field:grass" })
      end
    end
  end
  local random = PcgRandom(seed)
  for _ = 1, 40 do
    local x, z = random:next(low.x + 2, high.x - 2), random:next(low.z + 2, high.z - 2)
    local in_the_way = z > -2 * HILL and z < ROAD_NORTH + 8 and (math.abs(x) < z + 20 or z > ROAD_NORTH - 8)
    if not in_the_way then
      plant(x, z, random:next(5, 8))
    end
  end
end)
