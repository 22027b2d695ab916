-- The flags that the host reads. The game has no event for a change, so they are looked at in turn.
local AT_ONCE = 10

return function(link)
  local names, told, turn = {}, {}, 0
  table.insert(link.on_clear, function() names, told, turn = {}, {}, 0 end)

  local function look_at(name)
    local value = trigger.misc.getUserFlag(name)
    value = tonumber(value) or value and 1 or 0
    if value ~= told[name] then
      told[name] = value
      link.tell({ is = "flagged", flag = name, value = value })
    end
  end

  function link.commands.follow(command)
    if told[command.flag] == nil then names[#names + 1] = command.flag end
    told[command.flag] = command.known
    look_at(command.flag)
  end

  -- The host already has the value that it ordered, so the next look is told even if the game has put the old one back.
  function link.flag_was_ordered(name)
    told[name] = told[name] and false
  end

  table.insert(link.on_frame, function()
    for _ = 1, math.min(#names, AT_ONCE) do
      turn = turn % #names + 1
      pcall(look_at, names[turn])
    end
  end)
end
