-- Spot. A laser is a designation, named for its source unit, and reported again for as long as it is on.
local api = import("api")
local entities = import("api_objects/entities")
local handles = import("api_objects/handles")
local wire = import("wire")
local hp, designations = api.hp, api.hp.use("designations")
local Spot = handles.class(api.globals.Spot, "Spot")

local REPORT_SECONDS = 1
local lasers = {}

--- A destroyed spot's record is freed, since scripts make a new one for each target. Its handle stays harmless.
local function of(handle)
  if getmetatable(handle) == Spot and not handles.by_id[rawget(handle, "id_")] then
    return { point = { x = 0, y = 0, z = 0 } }
  end
  return handles.record_of(handle)
end

local function publish(spot)
  if spot.designator then
    wire.read("service_without_result", "designations", "publish", spot.designator, spot.code, spot.point)
  end
end

local function put_out(spot)
  if spot.designator then
    spot.timer.cancel()
    designations.remove(spot.designator)
    lasers[spot.designator], spot.designator = nil, nil
  end
end

--- An entry of this mod's with no spot behind it is from before a reload, and is taken over.
local function free_name(unit)
  local name, number = unit.name, 1
  while lasers[name] or (designations.get(name) or { owner = hp.id }).owner ~= hp.id do
    number = number + 1
    name = unit.name .. " #" .. number
  end
  return name
end

local function new_spot(point, category)
  return handles.register({ category = category, point = { x = point.x, y = point.y, z = point.z } })
end

function Spot.createLaser(source, _, point, code)
  local unit, spot = handles.record_of(source), new_spot(point, Spot.Category.LASER)
  spot.code, spot.designator = tonumber(code) or 1688, free_name(unit)
  publish(spot)
  lasers[spot.designator] = spot
  spot.timer = hp.every(REPORT_SECONDS, function()
    if entities.exists(unit) then
      publish(spot)
    else
      put_out(spot)
    end
  end)
  return handles.new(spot, Spot)
end

-- No seeker follows an infra-red pointer, so it is no designation.
function Spot.createInfraRed(_, _, point)
  return handles.new(new_spot(point, Spot.Category.INFRA_RED), Spot)
end

function Spot.getPoint(handle)
  local point = of(handle).point
  return { x = point.x, y = point.y, z = point.z }
end

function Spot.setPoint(handle, point)
  of(handle).point = { x = point.x, y = point.y, z = point.z }
  publish(of(handle))
end

function Spot.getCode(handle)
  return of(handle).code
end

function Spot.setCode(handle, code)
  of(handle).code = tonumber(code)
  publish(of(handle))
end

function Spot.getCategory(handle)
  return of(handle).category
end

function Spot.destroy(handle)
  local spot = of(handle)
  put_out(spot)
  if spot.category then
    handles.by_id[spot.id] = nil
  end
end

-- Entries outlive a reload, so those that the new scripts have not taken over must go. A mod with `hp` may have
-- published its own, and leaves them to expire.
hp.after(0, function()
  for _, entry in ipairs(api.globals.hp and {} or designations.all()) do
    if entry.owner == hp.id and not lasers[entry.designator] then
      designations.remove(entry.designator)
    end
  end
end)

Spot.getCategoryEx = Spot.getCategory

return {}
