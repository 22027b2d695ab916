-- Answers the host's questions about the ground, a row at a time.
return function(link)
  local questions = {}
  table.insert(link.on_clear, function() questions = {} end)

  function link.commands.heights(command)
    questions[#questions + 1] = command
  end

  table.insert(link.work, function()
    local question = table.remove(questions, 1)
    if not question then return false end
    local heights, point = {}, { x = question.x }
    for index = 1, math.min(question.count, 100) do
      point.y = question.z + (index - 1) * question.step
      heights[index] = ("%de-1"):format(land.getHeight(point) * 10 + 0.5) -- whole decimetres are quickest to write
    end
    local tag, row = link.json.encode(question.tag), table.concat(heights, ",")
    link.tell_encoded('{"is":"heights","tag":' .. tag .. ',"row":[' .. row .. "]}")
    return true
  end)
end
