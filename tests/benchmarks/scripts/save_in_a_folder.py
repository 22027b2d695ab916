"""From saving one of a mod's three files until a real-time run tells of the new code's first line."""

import json
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

MOD = Path("mods/m")
SOURCES = {"main.lua": 'require("hardpoint").log(require("lib") + {})', "lib.lua": "return {}"}
numbers, dice = dict.fromkeys(SOURCES, 0), random.Random(1)


def write(name):
    (MOD / name).write_text(SOURCES[name].format(numbers[name]) + "\n")


def wait_until_it_runs():
    assert any(json.loads(line)["data"].get("text") == str(sum(numbers.values())) for line in run.stdout)


def save(name):
    time.sleep(dice.uniform(0.15, 0.2))
    numbers[name] += 1
    began = time.perf_counter()
    write(name)
    wait_until_it_runs()
    return time.perf_counter() - began


MOD.mkdir(parents=True, exist_ok=True)
Path("mission.toml").touch()
(MOD / "mod.toml").write_text('version = "1.0"')
for name in SOURCES:
    write(name)
command = [sys.executable, "-m", "hardpoint", "run", ".", "--no-console", "--for", "60", "--events", "-"]
with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
    try:
        wait_until_it_runs()
        samples = [[save(name) for _ in range(5)] for name in SOURCES]
    finally:
        run.terminate()
first, again = [each[0] for each in samples], [seconds for each in samples for seconds in each[1:]]
print(json.dumps({"first": statistics.median(first), "again": statistics.median(again)}))
