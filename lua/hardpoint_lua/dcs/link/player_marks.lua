-- Tells of the marks on the F10 map that the host did not draw.
local AT_ONCE = 4
local SIDES = { [0] = "neutral", "red", "blue" }

return function(link)
  local untold, gone = {}, {}

  -- Scripts' lines and shapes are marks too, with no text. A mark for one group may not say whose that is.
  -- A mark has no initiator while its author is away.
  local function tell_mark(mark)
    local is_shape = not mark.initiator and (mark.author or "") == "" and (mark.text or "") == ""
    local is_private = (mark.groupID or -1) > -1 and mark.coalition ~= 1 and mark.coalition ~= 2
    if is_shape or is_private or link.is_our_mark(mark.idx) then return end
    local pilot = mark.initiator and link.try(link.player_in, mark.initiator)
    local ground = land.getHeight({ x = mark.pos.x, y = mark.pos.z })
    link.tell({
      is = "marked", key = tostring(mark.idx), at = { mark.pos.x, ground, mark.pos.z }, side = SIDES[mark.coalition],
      text = (mark.text or ""):sub(1, 2000), author = link.json.name(mark.author) or link.json.name(pilot),
    })
  end
  link.hearers.MARK_ADDED, link.hearers.MARK_CHANGE = tell_mark, tell_mark

  function link.hearers.MARK_REMOVED(mark)
    gone[mark.idx] = untold[1] and true
    if not link.is_our_mark(mark.idx) then link.tell({ is = "unmarked", key = tostring(mark.idx) }) end
  end

  function link.commands.begin(command)
    if command.known then return end
    untold, gone = world.getMarkPanels and world.getMarkPanels() or {}, {}
  end

  table.insert(link.work, function()
    local was_busy = untold[1] ~= nil
    for _ = 1, math.min(#untold, AT_ONCE) do
      local mark = table.remove(untold)
      if not gone[mark.idx] then pcall(tell_mark, mark) end
    end
    return was_busy
  end)
end
