-- Who is on the server, with their sides and privileges.

return function(bridge)
  local people, privileges = {}, {} -- of connected players, since the engine reads them from the disk
  local usual_side, sides, to_look_at = nil, {}, {}
  bridge.people = people

  ---Luanti lets no two accounts differ only in case. Units' names may, so a key is never one of those.
  ---@param name string
  ---@return string
  function people.key_of(name)
    return "\n" .. name:lower()
  end

  local function tell(name)
    local roles = {}
    for privilege in pairs(privileges[name]) do roles[#roles + 1] = privilege end
    table.sort(roles)
    bridge.tell({ is = "connected", player = name, id = name, roles = roles })
  end

  local function has_all(these, those)
    for privilege in pairs(those) do
      if not these[privilege] then return false end
    end
    return true
  end

  ---Tells the host if a connected player's privileges have changed.
  function people.look_at(name)
    local before = privileges[name]
    if not before then return end
    privileges[name] = core.get_player_privs(name)
    if not (has_all(before, privileges[name]) and has_all(privileges[name], before)) then tell(name) end
  end

  function people.take_sides(command)
    usual_side, sides = command.side, {}
    for name, side in pairs(command.sides or {}) do sides[people.key_of(name)] = side end
  end

  ---The start of an attempt. Other mods' machines act under the name "", which has no side.
  function people.describe(name)
    local roles = privileges[name] or name ~= "" and core.get_player_privs(name) or nil
    local key = people.key_of(name)
    return { player = key, id = key, side = sides[key] or name ~= "" and usual_side or nil, roles = roles }
  end

  core.register_on_joinplayer(bridge.guarded(function(player)
    local name = player:get_player_name()
    privileges[name] = core.get_player_privs(name)
    tell(name)
  end))

  function people.note_leaving(name)
    privileges[name] = nil
    bridge.tell({ is = "disconnected", player = name })
  end

  bridge.on_begin(function()
    for _, player in ipairs(core.get_connected_players()) do
      if privileges[player:get_player_name()] then tell(player:get_player_name()) end
    end
  end)

  -- The engine has no callback for every change of privileges, so each player is looked at in turn.
  bridge.on_step(function()
    for name in pairs(to_look_at[1] and {} or privileges) do table.insert(to_look_at, name) end
    people.look_at(table.remove(to_look_at) or "")
  end)
end
