-- The calls that a game's own scripts offer to the host's mods, and the events that they send.

local MOST_OFFERS, LONGEST_NAME = 900, 129 -- the host refuses a whole request that lists too much
local EVENTS_A_SECOND, MOST_EVENT_BYTES, MOST_RESULT_BYTES = 500, 64 * 1024, 256 * 1024

local function with_points(value, kind, convert)
  if type(value) ~= "table" or not kind:find("^point") then return value end
  if not kind:find("[]", 1, true) then return convert(value) end
  local points = {}
  for index, each in ipairs(value) do points[index] = type(each) == "table" and convert(each) or each end
  return points
end

---@param game table has `encode`, `tell_encoded`, `warn` and `now`, and `to_game` and `from_game` for a point
return function(game)
  local offers, names = { api = {} }, {}
  local offered, wanted, declared, named = {}, {}, nil, {}
  local second, counts = nil, {}

  local function drop(name, reason)
    if not named[name] then game.warn(("The event '%s' is dropped: %s."):format(name, reason)) end
    named[name] = true
    return false
  end

  local function as_json(value, most_bytes)
    local json = game.encode(value)
    return #json <= most_bytes and json or error(("it is over %d KiB"):format(most_bytes / 1024), 0)
  end

  local function event_of(name, data)
    local fields = {}
    for field, value in pairs(data) do fields[field] = with_points(value, wanted[name][field] or "", game.from_game) end
    return as_json({ is = "event", name = name, data = fields }, MOST_EVENT_BYTES)
  end

  ---Answers a declared call with `f`, which gives the result, or else nil and the reason why not.
  ---@param name string as "economy.pay"
  ---@param f function
  function offers.api.offer(name, f)
    if type(name) ~= "string" or not name:find("^[%w_]+%.[%w_]+$") or type(f) ~= "function" then
      error('write hardpoint.offer("service.call", function(...) end)', 2)
    end
    if #name > LONGEST_NAME or #names == MOST_OFFERS and not offered[name] then
      error(("a game can offer %d calls, with names of up to %d characters"):format(MOST_OFFERS, LONGEST_NAME), 2)
    end
    if not offered[name] then names[#names + 1] = name end
    offered[name] = f
  end

  ---Sends a declared event, if a mod listens to it. It never raises.
  ---@param name string as "economy.bought"
  ---@param data? table its fields
  ---@return boolean sent
  function offers.api.emit(name, data)
    name = tostring(name)
    if declared and not declared[name] then return drop(name, "no file in bridge.apis declares it") end
    if not wanted[name] then return false end
    local now = math.floor(game.now())
    if now ~= second then second, counts = now, {} end
    counts[name] = (counts[name] or 0) + 1
    if counts[name] > EVENTS_A_SECOND then
      return drop(name, "the game sent over " .. EVENTS_A_SECOND .. " in a second")
    end
    if type(data or {}) ~= "table" then return drop(name, "its data must be a table") end
    local worked, json = pcall(event_of, name, data or {})
    if not worked then return drop(name, tostring(json)) end
    game.tell_encoded(json)
    return true
  end

  function offers.listen(command)
    wanted, declared = command.events or {}, command.declared and {}
    for _, name in ipairs(command.declared or {}) do declared[name] = true end
  end

  function offers.clear()
    wanted, declared, named = {}, nil, {}
  end

  ---@param calls string[]
  ---@return string[] accepts those, and the calls that are offered
  function offers.with_names(calls)
    local accepts = { unpack(calls) }
    for _, name in ipairs(names) do accepts[#accepts + 1] = name end
    return accepts
  end

  function offers.has(call)
    return offered[call] ~= nil
  end

  ---@return string? result as JSON
  function offers.carry_out(order)
    local f, arguments = offered[order.call] or error("nothing in the game offers that call", 0), {}
    for index, each in ipairs(order.takes) do
      arguments[index] = with_points(order.arguments[each.name], each.type, game.to_game)
    end
    local result, problem = f(unpack(arguments, 1, #order.takes))
    if not result and type(problem) == "string" then error(problem, 0) end
    if result == nil or not order.gives then return nil end
    local worked, json = pcall(as_json, with_points(result, order.gives, game.from_game), MOST_RESULT_BYTES)
    return worked and json or error("it was done, but its result cannot be sent: " .. tostring(json), 0)
  end

  return offers
end
