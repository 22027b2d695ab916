-- The `hp` handle. Each member calls the one of the same name in Python, which checks the arguments.
local guard = import("guard")
local systems = import("systems")
local wire = import("wire")
local call = wire.call

---@class hardpoint.Handle
---@field cancel fun()

---@class hardpoint.System: hardpoint.Handle
---@field add fun(component: any)
---@field remove fun(component: any)

---@class hardpoint.Mod
---@field id string
---@field settings table<string, any> read-only
---@field state table plain data that survives reloads
---@field now fun(): number
---@field random fun(): number
---@field log fun(text: any)
---@field warn fun(text: any)
---@field migrate fun(version: integer, f: fun())
---@field on fun(event: string, f: fun(data: any)): hardpoint.Handle
---@field emit fun(event: string, data?: any)
---@field after fun(seconds: number, f: fun()): hardpoint.Handle
---@field every fun(seconds: number, f: fun()): hardpoint.Handle
---@field system fun(name: string, f: fun(components: any[], dt: number), options?: table): hardpoint.System
---@field find_system fun(name: string, options?: { optional: boolean }): hardpoint.System?
---@field provide fun(name: string, functions: table<string, function>)
---@field use fun(name: string, options?: { optional: boolean }): any
---@field caller fun(): string?
---@field own fun(undo: fun(), options?: { key: string|integer }): hardpoint.Handle
local hp = {}

-- The functions here keep their results in parentheses: a tail call would drop the caller's line.
local function define(name, f)
  hp[name] = function(...)
    if (...) == hp then
      guard.raise("write hp." .. name .. "(...) with a dot, not a colon")
    end
    return (f(...))
  end
end

for name in string.gmatch("now random migrate on emit after every provide caller own", "%S+") do
  define(name, function(...)
    return call(name, ...)
  end)
end

for name in string.gmatch("log warn", "%S+") do
  define(name, function(text)
    return call(name, tostring(text))
  end)
end

define("system", systems.make)
define("find_system", systems.find)

-- Functions are looked up at each call, so the handle follows its provider through reloads.
define("use", function(name, options)
  if not call("use", name, options) then
    return nil
  end
  return setmetatable({}, {
    __metatable = false,
    __index = function(service, key)
      service[key] = function(...)
        if (...) == service then
          guard.raise("write " .. name .. "." .. key .. "(...) with a dot, not a colon")
        end
        return (call("service", name, key, ...))
      end
      return service[key]
    end,
  })
end)

return setmetatable(hp, {
  __metatable = false,
  __index = function(_, key)
    call("no_such_member", tostring(key))
  end,
})
