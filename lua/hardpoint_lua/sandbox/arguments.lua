-- Reads arguments as the C libraries do, so that a guard judges the same number that C will use.
local arguments = {}

--- Nil for anything that C would refuse.
---@param value any
---@return integer?
function arguments.to_integer(value)
  local number = tonumber(value)
  if not number or math.tointeger then
    return number and math.tointeger(number)
  elseif number ~= number or math.abs(number) >= 2 ^ 63 then
    return 0
  end
  -- Lua 5.1 drops the fraction, and keeps the low 32 bits.
  local low = math.modf(number) % 2 ^ 32
  return low < 2 ^ 31 and low or low - 2 ^ 32
end

return arguments
