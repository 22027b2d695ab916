-- A Lua system's components. They stay in Lua, so an update is one call however many there are.
local guard = import("guard")
local wire = import("wire")

local systems = {}

local function check(system, component)
  if component == system then
    guard.raise("call add and remove with a dot, not a colon")
  elseif component == nil or component ~= component then
    guard.raise("a component cannot be nil or NaN")
  end
end

--- The list that `f` is given is never changed, so adding or removing during an update disturbs nothing.
local function new_components()
  local order, size, index_of, listed = {}, 0, {}, {}
  local components = {}

  function components.list()
    if not listed then
      local kept, count = {}, 0
      listed = {}
      for index = 1, size do
        local component = order[index]
        if index_of[component] == index then
          count = count + 1
          kept[count], listed[count], index_of[component] = component, component, count
        end
      end
      order, size = kept, count
    end
    return listed
  end

  function components.add(component)
    if not index_of[component] then
      size, listed = size + 1, nil
      order[size], index_of[component] = component, size
    end
  end

  function components.remove(component)
    if index_of[component] then
      index_of[component], listed = nil, nil
    end
  end

  return components
end

function systems.make(name, f, options)
  local components, own, guests, guest_names = new_components(), {}, {}, {}
  local diagnostics = type(options) == "table" and options.diagnostics
  local job = { f = f }

  function job.update(dt)
    f(components.list(), dt)
  end

  function job.admit(guest, component)
    if guests[guest] == nil then
      guests[guest], guest_names[component] = component, guest
      components.add(component)
    end
  end

  function job.dismiss(guest)
    local component = guests[guest]
    if component ~= nil then
      guests[guest], guest_names[component] = nil, nil
      if not own[component] then
        components.remove(component)
      end
    end
  end

  function job.count()
    return #components.list()
  end

  function job.diagnose()
    return diagnostics and diagnostics(components.list()) or nil
  end

  local system = wire.call("system", name, job, options)

  function system.add(component)
    check(system, component)
    own[component] = true
    components.add(component)
  end

  function system.remove(component)
    check(system, component)
    own[component] = nil
    components.remove(component)
    if guest_names[component] then
      wire.call("forget_guest", name, guest_names[component])
    end
  end

  return system
end

function systems.find(name, options)
  local system = wire.call("find_system", name, options)
  if system then
    for _, member in ipairs({ "add", "remove" }) do
      local call = system[member]
      system[member] = function(component)
        check(system, component)
        call(component)
      end
    end
  end
  return system
end

return systems
