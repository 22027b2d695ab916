-- A DCS script that logs each table of its environment, with the names in it.
-- luacheck: read globals hp
local seen = { [_G] = true, [hp] = true }
local function list(path, holder)
  local names = {}
  for name, value in pairs(holder) do
    if type(name) == "string" and name ~= "hp" and not name:find("^_") and not name:find("_$") then
      names[#names + 1] = name
      if type(value) == "table" and path ~= "env.mission" and not seen[value] then
        seen[value] = true
        list(path == "_G" and name or path .. "." .. name, value)
        seen[value] = nil
      end
    end
  end
  table.sort(names)
  hp.log(path .. " " .. table.concat(names, " "))
end
list("_G", _G)
