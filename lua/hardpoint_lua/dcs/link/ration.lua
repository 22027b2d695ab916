-- Makes a function that says yes only so many times in a second of the mission.
return function(each_second)
  local second, left
  return function()
    local now = math.floor(timer.getTime())
    if now ~= second then
      second, left = now, each_second
    end
    left = left - 1
    return left >= 0
  end
end
