local SKIPPED = { hp = true, string = true, table = true, math = true, coroutine = true, os = true, debug = true }

local function survey(path, holder)
  local names = {}
  for name, value in pairs(holder) do
    local wanted = type(name) == "string" and not SKIPPED[name] and not name:find("^_") and not name:find("_$")
    if wanted and type(value) == "table" then
      survey(path and path .. "." .. name or name, value)
    elseif wanted and type(value) == "function" and name ~= "tonumber" then
      names[#names + 1] = name
    end
  end
  if path and names[1] then
    hp.log(path .. " " .. table.concat(names, " "))
  end
end

survey(nil, _G)
