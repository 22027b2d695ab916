-- The files that ship with the game, and that scripts load by a path from its folder.
local api = import("api")
local json = import("api_standard/json")
local G = api.globals
local protect, set_metatable = G.pcall, G.setmetatable

local function new_json()
  local JSON = {}
  JSON.__index = JSON

  local function checked(self, method)
    if type(self) ~= "table" then
      api.raise("JSON:" .. method .. " must be called with a colon, not a dot")
    end
  end

  function JSON.onDecodeError(self, message)
    return self.assert and self.assert(false, message) or api.raise(message)
  end
  JSON.onEncodeError = JSON.onDecodeError

  function JSON.onDecodeOfNilError(self, ...)
    return self:onDecodeError(...)
  end
  JSON.onDecodeOfHTMLError = JSON.onDecodeOfNilError

  function JSON.decode(self, text, extra)
    checked(self, "decode")
    if type(text) ~= "string" then
      local report = text == nil and self.onDecodeOfNilError or self.onDecodeError
      report(self, "JSON:decode needs a string, not " .. type(text), nil, nil, extra)
      return nil
    end
    local worked, value = protect(json.decode, text, self.strictTypes)
    if worked then
      return value
    end
    local report = string.find(text, "^%s*<") and self.onDecodeOfHTMLError or self.onDecodeError
    report(self, value, text, nil, extra)
    return nil, value
  end

  for method, pretty in pairs({ encode = false, encode_pretty = true }) do
    JSON[method] = function(self, value, extra)
      checked(self, method)
      local worked, text = protect(json.encode, value, pretty)
      if worked then
        return text
      end
      self:onEncodeError(text, extra)
    end
  end

  for method, metatable in pairs({ newArray = json.ARRAY, newObject = json.OBJECT }) do
    JSON[method] = function(_, items)
      return set_metatable(items or {}, metatable)
    end
  end

  function JSON.new(_, fields)
    local copy = {}
    for key, value in pairs(fields or {}) do
      copy[key] = value
    end
    return setmetatable(copy, JSON)
  end

  return JSON:new()
end

local CHUNKS = { ["scripts/json.lua"] = new_json }

--- The chunk at a path, which may start with `./` or `lfs.currentdir()`.
return {
  find = function(path)
    path = string.gsub(string.lower(path), "[\\/]+", "/")
    return CHUNKS[string.match(path, "^%./(.*)") or string.match(path, "^granted/(.*)") or path]
  end,
}
