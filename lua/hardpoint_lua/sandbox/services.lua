-- A service as Lua sees it. Functions are looked up at each call, so it follows its provider through reloads.
--
-- A plugin's service may have a front: a trusted file that answers some calls in Lua. It returns a table with
--   functions  by name, each called as `f(plain, ...)`, where `plain(...)` is the usual call into Python
--   forget     drops all that it keeps; called at any moment, before the mod's memory is judged
-- It may call the methods of its plugin's `back` object: `wire.read("front", service, method, ...)`.
-- What a front has learnt from Python holds for as long as `wire.turn` stays the same.
local guard = import("guard")
local call = import("wire").call

local services = {}
local fronts = {}

---@param name string
---@return table|false
function services.front(name)
  if fronts[name] == nil then
    fronts[name] = call("has_front", name) and import("front_" .. name)
  end
  return fronts[name]
end

function services.forget()
  for _, front in pairs(fronts) do
    if front then
      front.forget()
    end
  end
end

---@param name string|false|nil unless the service is not there
---@return table?
function services.handle(name)
  if not name then
    return nil
  end
  return setmetatable({}, {
    __metatable = false,
    is_service = true,
    __index = function(service, key)
      local function plain(...)
        return (call("service", name, key, ...))
      end
      local front = services.front(name)
      local quick = front and front.functions[key]
      service[key] = function(...)
        if (...) == service then
          guard.raise("write " .. name .. "." .. key .. "(...) with a dot, not a colon")
        elseif quick then
          return (quick(plain, ...))
        end
        return (call("service", name, key, ...))
      end
      return service[key]
    end,
  })
end

return services
