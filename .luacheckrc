std = "max"
max_line_length = 120
exclude_files = { ".venv", "dist" }

files["lua/hardpoint_lua/types"] = { unused = false, ignore = { "241" }, max_line_length = false }
files["lua/hardpoint_lua/dcs/api"] = { read_globals = { "import" }, max_line_length = 125 }
files["lua/hardpoint_lua/dcs/link"] = {
  std = "lua51",
  read_globals = {
    "include", "source_of", "DCS", "Sim", "net", "log", "HardpointLink", "env", "world", "timer", "land", "coalition",
    "trigger", "missionCommands", "Group", "Unit", "StaticObject", "Airbase", "Spot",
  },
}
files["lua/hardpoint_lua/bridge"] = { std = "lua51" }
files["lua/hardpoint_lua/world"] = { read_globals = { "import" } }
files["lua/hardpoint_lua/sandbox"] = { read_globals = { "import" } }
files["lua/hardpoint_lua/sandbox/boot.lua"] = { globals = { "import", "python" } }
files["lua/hardpoint_lua/types/testing.lua"] = {
  globals = { "game", "describe", "it", "before_each", "after_each", "assert" },
}
files["tests/stand_in"] = { std = "lua51", max_line_length = 140 }
files["lua/hardpoint_lua/meadow"] = { std = "luajit", read_globals = { "core", "PcgRandom" } }
files["tests/luanti_control"] = { std = "luajit", read_globals = { "minetest" } }
files["**/*_test.lua"] = { std = "max+busted", read_globals = { "game" } }
files["tools/generate/dcs_survey"] = { read_globals = { "hp" } }
files["lua/hardpoint_lua/luanti"] = { std = "luajit", read_globals = { "core", "minetest", "vector", "ItemStack", "VoxelArea" } }
