-- HMAC-SHA1, from the engine's own hash.

local BLOCK_BYTES = 64

local function padded(key, mask)
  local bytes = {}
  for index = 1, BLOCK_BYTES do bytes[index] = string.char(bit.bxor(key:byte(index) or 0, mask)) end
  return table.concat(bytes)
end

---@param key string
---@return fun(text: string): string prove gives the proof in lower-case hex
return function(key)
  local sha1 = core.sha1
  if #key > BLOCK_BYTES then key = sha1(key, true) end
  local inner, outer = padded(key, 0x36), padded(key, 0x5c)
  return function(text) return sha1(outer .. sha1(inner .. text, true)) end
end
