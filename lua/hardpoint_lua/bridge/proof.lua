-- HMAC-SHA1, which proves that a side knows the secret.

local BLOCK_BYTES = 64

---@param sha1 fun(text: string): string gives 20 bytes
---@param xor fun(a: integer, b: integer): integer
---@param key string
---@return fun(text: string): string prove gives the proof in lower-case hex
return function(sha1, xor, key)
  if #key > BLOCK_BYTES then key = sha1(key) end
  local function padded(mask)
    local bytes = {}
    for index = 1, BLOCK_BYTES do bytes[index] = string.char(xor(key:byte(index) or 0, mask)) end
    return table.concat(bytes)
  end
  local inner, outer = padded(0x36), padded(0x5c)
  return function(text) return ("%02x"):rep(20):format(sha1(outer .. sha1(inner .. text)):byte(1, 20)) end
end
