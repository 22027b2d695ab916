-- The flags that the host reads. The game has no event for a change, so they are looked at in turn.
local AT_ONCE = 10

return function(fields, tell)
  local flags, names, told, turn = {}, {}, {}, 0

  local function look_at(name)
    local value = trigger.misc.getUserFlag(name)
    value = tonumber(value) or value and 1 or 0
    if value ~= told[name] then
      told[name] = value
      tell(fields.join("flagged", name, value))
    end
  end

  function flags.start_over()
    names, told, turn = {}, {}, 0
  end

  -- `known` is the value that the host last heard.
  function flags.watch(name, known)
    if told[name] == nil then
      names[#names + 1] = name
    end
    told[name] = tonumber(known) or 0
    look_at(name)
  end

  -- The host already has the value that it ordered, so the next look is told even if the game has put the old one back.
  function flags.was_ordered(name)
    if told[name] then
      told[name] = false
    end
  end

  function flags.step()
    for _ = 1, math.min(#names, AT_ONCE) do
      turn = turn % #names + 1
      pcall(look_at, names[turn])
    end
  end

  return flags
end
