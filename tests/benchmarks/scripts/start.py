"""Times whole commands, from the process's start to its end, on a mission with a unit and one Lua mod."""

import json
import subprocess
import sys
from pathlib import Path
from time import perf_counter

FILES = {
    "mission.toml": '[[world.units]]\nname = "Scout"\nside = "red"\nkind = "vehicle"\nposition = { x = 0, z = 0 }',
    "mods/m/mod.toml": 'version = "1.0"',
    "mods/m/main.lua": 'local hp = require("hardpoint")\nhp.log(#hp.use("world").units())',
    "mods/m/main_test.lua": 'it("starts", function() game.advance(1) end)',
}
COMMANDS = ["run . --fast --for 0.05", "check .", "run . --no-console --for 0.05", "test ."]


def timed(command):
    began = perf_counter()
    subprocess.run([sys.executable, "-m", "hardpoint", *command.split()], check=True, stdout=sys.stderr)
    return perf_counter() - began


for name, text in FILES.items():
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
print(json.dumps({command: timed(command) for command in COMMANDS}))
