"""Ten minutes of CTLD's test mission, whose checkout is the argument."""

import json
import sys
import time
from pathlib import Path

from hardpoint import Host

ctld = Path(sys.argv[1])
settings = {
    "world.source": str(ctld / "test-mission.miz"),
    "dcs": {"paths": {r"d:\dev\_dcs-other\CTLD": str(ctld)}, "replace": {"mist.lua": str(ctld / "mist.lua")}},
}


def play(seconds):
    began = time.process_time()
    with Host.open(Path.cwd(), settings=settings, watch=False, persist=False) as host:
        host.advance(seconds)
        assert host.use("designations").all()
    return time.process_time() - began


Path("mission.toml").touch()
play(30)  # for the imports
print(json.dumps({"seconds": play(600)}))
