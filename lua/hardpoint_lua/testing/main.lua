-- The mod that a *_test.lua file runs in. It gives the file describe, it, game and assert.
local hp = require("hardpoint")
local act = hp.use("game").act

local tests, group = {}, { name = "", before = {}, after = {} }

-- The functions here end in tail calls, so that an error is raised at the test's line and not at theirs.
local function handle(peer, service, members)
  return setmetatable(members, {
    __index = function(self, member)
      return function(...)
        if (...) == self then
          error("call " .. member .. " with a dot, not a colon", 2)
        end
        return act(peer, service, member, ...)
      end
    end,
  })
end

local function host(peer)
  return handle(peer, nil, {
    peer = host,
    use = function(service)
      return handle(peer, service, {})
    end,
  })
end

_G.game = host(nil)
_G.assert = require("lua_test_assertions")

function _G.describe(name, body)
  group = { name = group.name .. name .. " ", before = {}, after = {}, parent = group }
  body()
  group = group.parent
end

function _G.it(name, body)
  if type(name) ~= "string" or type(body) ~= "function" then
    error("write it(name, function() ... end)", 2)
  end
  tests[#tests + 1] = { name = group.name .. name, body = body, group = group }
end

function _G.before_each(f)
  table.insert(group.before, f)
end

function _G.after_each(f)
  table.insert(group.after, f)
end

local function set_up(inner)
  if inner then
    set_up(inner.parent)
    for _, f in ipairs(inner.before) do
      f()
    end
  end
end

local function tear_down(inner)
  if inner then
    for _, f in ipairs(inner.after) do
      f()
    end
    tear_down(inner.parent)
  end
end

require("lua_test_file")

hp.provide("lua_tests", {
  names = function()
    local names = {}
    for index, test in ipairs(tests) do
      names[index] = test.name
    end
    return names
  end,
})

hp.on("lua_tests.run", function(request)
  local test = tests[request.number]
  set_up(test.group)
  test.body()
  tear_down(test.group)
end)
