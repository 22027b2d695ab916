-- SHA-1 in plain arithmetic, since the game has no hash and no bit operations.
local WORD, floor = 2 ^ 32, math.floor

local NIBBLE_XOR = {}
for pair = 0, 255 do
  local a, b, result = floor(pair / 16), pair % 16, 0
  for place = 0, 3 do result = result + (floor(a / 2 ^ place) + floor(b / 2 ^ place)) % 2 * 2 ^ place end
  NIBBLE_XOR[pair] = result
end

local function xor(a, b)
  local result, place = 0, 1
  while a > 0 or b > 0 do
    local x, y = a % 16, b % 16
    result, place, a, b = result + NIBBLE_XOR[x * 16 + y] * place, place * 16, (a - x) / 16, (b - y) / 16
  end
  return result
end

local function both(a, b) return (a + b - xor(a, b)) / 2 end
local function rotated(word, bits) return word * 2 ^ bits % WORD + floor(word / 2 ^ (32 - bits)) end

local function bytes_of(word)
  return string.char(floor(word / 2 ^ 24), floor(word / 2 ^ 16) % 256, floor(word / 2 ^ 8) % 256, word % 256)
end

local function mix(round, b, c, d)
  if round < 20 then return both(b, c) + d - both(b, d) + 1518500249 end
  if round >= 40 and round < 60 then return both(b, c) + both(d, xor(b, c)) + 2400959708 end
  return xor(xor(b, c), d) + (round < 40 and 1859775393 or 3395469782)
end

local function sha1(text)
  text = text .. "\128" .. ("\0"):rep((55 - #text) % 64 + 4) .. bytes_of(#text * 8)
  local hash, w = { 1732584193, 4023233417, 2562383102, 271733878, 3285377520 }, {}
  for start = 1, #text, 64 do
    local a, b, c, d, e = unpack(hash)
    for n = 0, 79 do
      local b1, b2, b3, b4 = text:byte(start + 4 * n, start + 4 * n + 3)
      w[n] = n < 16 and ((b1 * 256 + b2) * 256 + b3) * 256 + b4
        or rotated(xor(xor(w[n - 3], w[n - 8]), xor(w[n - 14], w[n - 16])), 1)
      a, b, c, d, e = (rotated(a, 5) + mix(n, b, c, d) + e + w[n]) % WORD, a, rotated(b, 30), c, d
    end
    for index, word in ipairs({ a, b, c, d, e }) do hash[index] = (hash[index] + word) % WORD end
  end
  for index, word in ipairs(hash) do hash[index] = bytes_of(word) end
  return table.concat(hash)
end

return { hash = sha1, xor = xor }
