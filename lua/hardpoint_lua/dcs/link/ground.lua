-- Answers the host's questions about the ground.
return function(link)
  function link.commands.heights(question)
    local heights, point = {}, { x = question.x }
    for index = 1, math.min(question.count, 100) do
      point.y = question.z + (index - 1) * question.step
      heights[index] = ("%de-1"):format(land.getHeight(point) * 10 + 0.5) -- whole decimetres are quickest to write
    end
    local tag, row = link.json.encode(question.tag), table.concat(heights, ",")
    link.tell('{"is":"heights","tag":' .. tag .. ',"row":[' .. row .. "]}")
  end
end
