-- Lases one red vehicle, from the first blue unit that can see one.
local hp = require("hardpoint")
local world, designations = hp.use("world"), hp.use("designations")
local CODE = 1688

hp.every(1, function()
  if hp.state.target then
    return
  end
  for _, observer in ipairs(world.units({ side = "blue" })) do
    for _, vehicle in ipairs(world.units({ side = "red", kind = "vehicle", near = observer.position })) do
      if designations.can_lase(observer.name, vehicle.name) then
        designations.lase(observer.name, CODE, vehicle.name)
        hp.state.target = vehicle.name
        hp.log(observer.name .. " lases " .. vehicle.name .. " on code " .. CODE)
        return
      end
    end
  end
end)
