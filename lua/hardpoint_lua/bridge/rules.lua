-- Decides what players may do, by the rules that a host last sent. They outlast that host.
-- hardpoint_plugins/world/rules.py decides the same in the simulation.

local MOST_TOLD_A_SECOND = 50
local NAMED = { "player", "id", "unit", "group" }
local NONE, ANYONE = {}, true

---@class hardpoint.bridge.Attempt
---@field action string
---@field player? string the name that `players` may list. A player's name or id is given as `key_of` makes it
---@field id? string the player's lasting id
---@field side? string
---@field roles? table<string, boolean> those that the game itself gives
---@field x? number north
---@field z? number east
---@field unit? string the seat, or the one harmed
---@field group? string that unit's
---@field unit_side? string

-- The edge is inside.
local function is_in_polygon(corners, x, z)
  local inside, ax, az = false, unpack(corners[#corners])
  for _, corner in ipairs(corners) do
    local dx, dz = corner[1] - ax, corner[2] - az
    if (az > z) ~= (corner[2] > z) and x < ax + dx * (z - az) / dz then inside = not inside end
    local square = dx * dx + dz * dz
    local along = math.min(math.max(((x - ax) * dx + (z - az) * dz) / (square > 0 and square or 1), 0), 1)
    if ax + along * dx == x and az + along * dz == z then return true end
    ax, az = corner[1], corner[2]
  end
  return inside
end

local function is_in(zone, x, z)
  if zone.corners then return is_in_polygon(zone.corners, x, z) end
  return zone.radius > 0 and math.sqrt((x - zone.x) ^ 2 + (z - zone.z) ^ 2) <= zone.radius
end

-- South, north, west and east.
local function box_round(zone)
  if not zone.corners then
    return { zone.x - zone.radius, zone.x + zone.radius, zone.z - zone.radius, zone.z + zone.radius }
  end
  local box = { math.huge, -math.huge, math.huge, -math.huge }
  for _, corner in ipairs(zone.corners) do
    local x, z = unpack(corner)
    box = { math.min(box[1], x), math.max(box[2], x), math.min(box[3], z), math.max(box[4], z) }
  end
  return box
end

---@param tell fun(fact: table)
---@param now fun(): number real seconds
---@param key_of? fun(name: string): string for a game in which a player's name has several spellings
return function(tell, now, key_of)
  local rules, described, by_action, holders = {}, {}, {}, {}
  local second, refused, told = nil, {}, 0

  local function set_of(list)
    if not list then return nil end
    local set = {}
    for _, name in ipairs(list) do set[name], set[key_of and key_of(name) or name] = true, true end
    return set
  end

  ---The command `rule`.
  function rules.describe(rule)
    local unless = rule.unless or NONE
    described[rule.key] = {
      key = rule.key, mod = rule.mod, action = rule.action, message = rule.message, side = rule.side,
      players = set_of(rule.players), units = set_of(rule.units), groups = set_of(rule.groups),
      friendly = rule.friendly, zone = rule.zone, box = rule.zone and box_round(rule.zone),
      spared_side = unless.side, spared_role = unless.role, spared_players = set_of(unless.players) or NONE,
    }
  end

  ---The command `rules`. A rule is filed under the names that it lists, so that others' attempts never meet it.
  function rules.put_in_force(command)
    local known = described
    described, by_action, holders = {}, {}, {}
    for role, ids in pairs(command.roles or NONE) do holders[role] = set_of(ids) end
    for _, key in ipairs(command.keys or NONE) do
      local rule = known[key]
      local by_name = by_action[rule.action] or {}
      described[key], by_action[rule.action], rule.role_holders = rule, by_name, holders[rule.spared_role] or NONE
      for name in pairs(rule.players or rule.units or rule.groups or { [ANYONE] = true }) do
        by_name[name] = by_name[name] or {}
        table.insert(by_name[name], rule)
      end
    end
  end

  function rules.are_on(action)
    return by_action[action] ~= nil
  end

  ---@param who { id: string?, roles: table? }
  ---@param role string
  function rules.has_role(who, role)
    return (holders[role] or NONE)[who.id] or (who.roles or NONE)[role] or false
  end

  local function oldest_against(attempt, list, oldest)
    if not list then return oldest end
    local player, id, side, x, z = attempt.player, attempt.id, attempt.side or "none", attempt.x, attempt.z
    local roles = attempt.roles or NONE
    for index = 1, #list do
      local rule = list[index]
      local box = rule.box
      if (not box or x and x >= box[1] and x <= box[2] and z >= box[3] and z <= box[4])
        and not (rule.role_holders[id] or rule.spared_players[id] or rule.spared_players[player])
        and not (rule.spared_side == side or roles[rule.spared_role])
        and (not rule.side or rule.side == side)
        and (not rule.players or rule.players[player] or rule.players[id])
        and (not rule.units or rule.units[attempt.unit])
        and (not rule.groups or rule.groups[attempt.group])
        and (rule.friendly == nil or rule.friendly == (side == attempt.unit_side))
        and (not box or is_in(rule.zone, x, z))
      then
        return oldest and oldest.key < rule.key and oldest or rule
      end
    end
    return oldest
  end

  ---@param attempt hardpoint.bridge.Attempt
  ---@return table? rule the oldest that refuses it
  function rules.against(attempt)
    local by_name = by_action[attempt.action]
    if not by_name or attempt.action == "connect" and rules.has_role(attempt, "admin") then return nil end
    local rule = oldest_against(attempt, by_name[ANYONE])
    for _, field in ipairs(NAMED) do rule = oldest_against(attempt, by_name[attempt[field]], rule) end
    return rule
  end

  ---Tells the host of a refusal, once a second for each player and rule.
  ---@return boolean is_new whether the player should be told too
  function rules.report(rule, player)
    local key = rule.key .. " " .. player
    if math.floor(now()) ~= second then second, refused, told = math.floor(now()), {}, 0 end
    if refused[key] then return false end
    refused[key], told = true, told + 1
    if told <= MOST_TOLD_A_SECOND then
      tell({ is = "forbidden", player = player, action = rule.action, mod = rule.mod })
    end
    return true
  end

  return rules
end
