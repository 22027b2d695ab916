"""Times `hardpoint replay` on an hour of the demo, which this version records on its first turn."""

import json
import subprocess
import sys
from pathlib import Path
from time import perf_counter

JOURNAL = Path("hour.journal")


def timed(*args):
    began = perf_counter()
    subprocess.run([sys.executable, "-m", "hardpoint", *args], check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - began


if not JOURNAL.exists():
    timed("run", sys.argv[1], "--fast", "--for", "3600", "--journal", JOURNAL)
whole = timed("replay", JOURNAL, "--diff")
print(json.dumps({"whole": whole, "frames": whole - timed("replay", JOURNAL, "--for", "1")}))
