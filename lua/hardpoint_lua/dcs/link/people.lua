-- What only the hook's own state knows and decides: who is on the server, and who may connect, take a slot or chat.
local SERVER, SPECTATORS, LAST_MISSION_SLOT = 1, 0, 1000000
local SIDES = { [0] = "neutral", "red", "blue" }
local ACCEPTS = { "forbid", "forbid connect", "forbid seat", "forbid chat" }
local LIKE_A_UCID = "^" .. ("%x"):rep(32) .. "$"

return function(game, json, client, tell_agent)
  local rules = include("../../bridge/rules.lua")(client.tell, game.getRealTime)
  local commands = include("../../bridge/commands.lua")(client)
  local people, calls = { callbacks = {} }, {}
  local callbacks = people.callbacks
  local names, ids = {}, {} -- by connection, and the other way round
  people.commands = { rule = rules.describe, rules = rules.put_in_force, commands = commands.replace }

  local function info(id, what)
    return net.get_player_info(id, what)
  end

  -- Nothing in the game's API says whether a server is dedicated. But a dedicated server never takes a slot.
  local pilot_hosts = false
  local function is_player(id)
    pilot_hosts = pilot_hosts or id == SERVER and (info(id, "slot") or "") ~= ""
    return id ~= SERVER or pilot_hosts
  end

  -- The game sends it as a line of the server's, which hooks may hear.
  local is_whispering = false
  local function whisper(id, text)
    is_whispering = true
    local worked, problem = pcall(net.send_chat_to, text, id)
    is_whispering = false
    if not worked then error(problem, 0) end
  end

  local function side_of(id)
    return SIDES[info(id, "side")] or "neutral"
  end

  -- Two accounts can have one name. The later is numbered, so that it gets nothing of the other's.
  local function name_of(id)
    local given = not names[id] and json.name(info(id, "name"))
    if given then
      if id ~= SERVER then name_of(SERVER) end
      local name, number = given, 1
      while ids[name] do
        number = number + 1
        name = json.name(("(%d) %s"):format(number, given))
      end
      names[id], ids[name] = name, id
    end
    return names[id]
  end

  -- The game's units know only the name that was typed, so the agent is told which namesake is in which slot.
  local by_typed_name = {}
  local function tell_namesakes()
    for typed in pairs(by_typed_name) do by_typed_name[typed] = {} end -- one who has left may still have a unit
    for id, name in pairs(names) do
      local typed = info(id, "name")
      if typed and json.name(typed) ~= name then by_typed_name[typed] = {} end
    end
    for id, name in pairs(names) do
      local slots = by_typed_name[info(id, "name")]
      if slots then slots[tostring(info(id, "slot"))] = name end
    end
    if next(by_typed_name) then tell_agent("namesakes", by_typed_name) end
  end

  -- "12" is a unit's slot, and "12_2" another seat in it.
  local function property(slot, key)
    local number = tostring(slot):match("^%d+")
    return number and json.name(game.getUnitProperty(number, game[key]))
  end

  local function introduce(id)
    local name, ucid, slot = name_of(id), json.name(info(id, "ucid")), info(id, "slot")
    if name and is_player(id) then
      local aboard = tostring(slot):find("^%d+_") and property(slot, "UNIT_NAME") or nil
      client.tell({ is = "connected", player = name, id = ucid, side = side_of(id), aboard = aboard })
    end
  end

  function people.introduce_all()
    by_typed_name = {}
    tell_agent("namesakes", by_typed_name)
    for _, id in pairs(net.get_player_list() or {}) do introduce(id) end
    tell_namesakes()
  end

  -- A name that imitates another player's id must not pass for it.
  local function attempt(action, name, ucid, side)
    return { action = action, player = not name:find(LIKE_A_UCID) and name or nil, id = ucid, side = side }
  end

  local function refuse(rule, id)
    if rule and rules.report(rule, names[id]) then whisper(id, rule.message) end
    return rule
  end

  local function why_not_connect(name, ucid)
    local rule = rules.against(attempt("connect", name, ucid))
    if rule then rules.report(rule, name) end
    return rule and rule.message
  end

  -- A dynamic slot is also in the group "dynamic".
  local function refuses_slot(id, side, slot)
    if not name_of(id) or (slot or "") == "" then return nil end
    local seat, number = attempt("seat", names[id], info(id, "ucid"), SIDES[side]), tostring(slot):match("^%d+")
    seat.unit, seat.group = property(slot, "UNIT_NAME"), property(slot, "UNIT_GROUPNAME")
    local coalition = property(slot, "UNIT_COALITION") -- the game can give the wrong side for a second seat
    seat.side = (coalition == "red" or coalition == "blue") and coalition or seat.side
    local rule = rules.against(seat)
    seat.group = "dynamic"
    return refuse(rule or (tonumber(number) or 0) > LAST_MISSION_SLOT and rules.against(seat) or nil, id)
  end

  -- A callback with a result keeps the later hooks from being asked, so these give one only to refuse.

  function callbacks.onPlayerTryConnect(_, name, ucid, id)
    local reason = id ~= SERVER and why_not_connect(json.name(name) or "?", ucid)
    if reason then return false, reason end
  end

  function callbacks.onPlayerTryChangeSlot(id, side, slot)
    if refuses_slot(id, side, slot) then return false end
  end

  -- This hook may hear a line before the one that would hide it, and DCSServerBot's -linkme carries a secret.
  function callbacks.onPlayerTrySendChat(id, text, to)
    local name, is_secret = name_of(id), text:lower():find("^%s*%plinkme")
    local is_private = type(to) == "number" and to > 0
    local command = not is_secret and commands.given_by(text)
    if not (name and is_player(id)) or text == "" or id == SERVER and (is_whispering or is_private) then return end
    if command then
      local remark = commands.pass_on(command, name, text, side_of(id))
      if remark then whisper(id, remark) end
      return ""
    elseif refuse(rules.against(attempt("chat", name, info(id, "ucid"), side_of(id))), id) then
      return ""
    elseif not (is_secret or is_private) then
      client.tell({ is = "chat", player = name, side = side_of(id), text = text:sub(1, 2000) })
    end
  end

  -- An earlier hook may have said yes for all, and a dynamic slot may have had no name yet. So both are asked again.

  function callbacks.onPlayerConnect(id)
    local reason = id ~= SERVER and why_not_connect(json.name(info(id, "name")) or "?", info(id, "ucid"))
    if reason then
      net.kick(id, reason)
    else
      introduce(id)
      tell_namesakes()
    end
  end

  function callbacks.onPlayerChangeSlot(id)
    if refuses_slot(id, info(id, "side"), info(id, "slot")) then net.force_player_slot(id, SPECTATORS, "") end
    introduce(id)
    tell_namesakes()
  end

  function callbacks.onPlayerDisconnect(id)
    if id == SERVER or not names[id] then return end
    client.tell({ is = "disconnected", player = names[id] })
    ids[names[id]] = nil
    names[id] = nil
    tell_namesakes()
  end

  local function connection_of(order)
    local id = ids[order.player]
    return id and is_player(id) and id or error(("'%s' is not a player who has connected"):format(order.player), 0)
  end

  function calls.kick(order)
    local id = connection_of(order)
    if id == SERVER then error(("'%s' hosts the game, and so cannot be kicked"):format(order.player), 0) end
    net.kick(id, order.reason)
  end

  function calls.leave(order)
    net.force_player_slot(connection_of(order), SPECTATORS, "")
  end

  people.calls = calls

  function people.add_accepts(accepts)
    for call in pairs(calls) do table.insert(accepts, call) end
    for _, name in ipairs(ACCEPTS) do table.insert(accepts, name) end
    return accepts
  end

  function people.whisper(player, text)
    if ids[player] and is_player(ids[player]) then whisper(ids[player], text) end
  end

  return people
end
