-- For tests only: runs the Lua that a test leaves in the world's folder, and leaves its result there.
local asked, answered = minetest.get_worldpath() .. "/asked.lua", minetest.get_worldpath() .. "/answered.json"
-- The tests' globals last from call to call.
local globals = setmetatable({}, { __index = _G })

local function run(source)
  local chunk = loadstring("return " .. source, "=test") or assert(loadstring(source, "=test"))
  return assert(minetest.write_json({ ok = true, value = setfenv(chunk, globals)() }))
end

minetest.register_globalstep(function()
  local file = io.open(asked, "rb")
  if not file then
    return
  end
  local source = file:read("*a")
  file:close()
  os.remove(asked)
  local ok, result = pcall(run, source)
  minetest.safe_file_write(answered, ok and result or minetest.write_json({ problem = tostring(result) }))
end)
