"""Ten minutes of CTLD's test mission, whose checkout is the argument."""

import json
import sys
import tempfile
import time
from pathlib import Path

from hardpoint import Host

ctld = Path(sys.argv[1])
settings = {
    "world.source": str(ctld / "test-mission.miz"),
    "dcs": {"paths": {r"d:\dev\_dcs-other\CTLD": str(ctld)}, "replace": {"mist.lua": str(ctld / "mist.lua")}},
}


def play(seconds):
    """In a new folder, since saved state would make the start a reload."""
    folder = Path(tempfile.mkdtemp(dir="."))
    (folder / "mission.toml").touch()
    began = time.process_time()
    with Host.open(folder, settings=settings, watch=False) as host:
        host.advance(seconds)
        assert host.use("designations").all()
    return time.process_time() - began


play(30)  # for the imports
print(json.dumps({"seconds": play(600)}))
