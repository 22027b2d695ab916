-- The mods' commands as the game's own: `/name` beside `-name`, and a place in `/help`.

return function(bridge)
  local looks = dofile(bridge.folder .. "/looks.lua")
  local commands = dofile(bridge.folder .. "/bridge/commands.lua")(bridge.client)
  local registered, ours = core.registered_chatcommands, {} -- for each definition that we added, its command

  local function pass_on(command, name, text)
    bridge.people.look_at(name)
    return commands.pass_on(command, name, text)
  end

  function bridge.takes_as_command(name, text)
    local command = commands.given_by(text)
    local remark = command and pass_on(command, name, text)
    if remark then core.chat_send_player(name, remark) end
    return command ~= nil
  end

  local function register(command)
    local definition = {
      description = looks.line(command.help, 200),
      func = bridge.guarded(function(name, rest)
        return true, pass_on(command, name, ("-%s %s"):format(command.name, rest):trim())
      end),
    }
    core.register_chatcommand(command.name, definition)
    definition.mod_origin, ours[definition] = "hardpoint", command
  end

  function bridge.commands.commands(listed)
    commands.replace(listed)
    for name, definition in pairs(registered) do
      if ours[definition] then core.unregister_chatcommand(name) end
    end
    ours = {}
    for _, command in ipairs(commands.list) do
      if command.help and not registered[command.name] then
        register(command)
      elseif command.help then -- the host's own -help has none
        local name = command.name
        bridge.warn(("/%s is the server's own command, so players say -%s for the mod's."):format(name, name))
      end
    end
  end

  -- The engine's help hides nothing, and its form lists only the commands that were there at the start.
  local function help_with_ours(help)
    return function(name, words)
      local hidden, lines = {}, {}
      for definition, command in pairs(ours) do
        if registered[command.name] ~= definition then -- another mod has taken the name since
          ours[definition] = nil
        elseif commands.is_for(command, name) then
          lines[#lines + 1] = "/" .. command.name .. (command.help == "" and "" or ": " .. definition.description)
        else
          hidden[command.name], registered[command.name] = definition, nil -- luacheck: ignore 122
        end
      end
      local worked, text = help(name, words)
      for command, definition in pairs(hidden) do registered[command] = definition end -- luacheck: ignore 122
      table.sort(lines)
      local shows_form = worked and not text and words:trim() ~= "privs"
      return worked, shows_form and lines[1] and table.concat(lines, "\n") or text
    end
  end

  core.register_on_mods_loaded(bridge.guarded(function()
    if registered.help then core.override_chatcommand("help", { func = help_with_ours(registered.help.func) }) end
  end))
end
