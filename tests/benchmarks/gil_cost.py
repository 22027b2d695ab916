"""Prints how late frames are beside background work. Run it as a script."""

import statistics
import tempfile
import time
from pathlib import Path

from hardpoint import Host

MOD = """
import time
from hardpoint import hookimpl
@hookimpl
def on_start(hp):
    def work():
        end = time.monotonic() + 1.2
        while time.monotonic() < end:
            {step}
    hp.background(work)
"""

if __name__ == "__main__":
    for name, step in {"waiting": "time.sleep(0.1)", "computing": "pass"}.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "mission.toml").touch()
            (mod := Path(folder, "m.py")).write_text(MOD.format(step=step))
            with Host.open(folder, mods=[mod], watch=False, persist=False) as host:
                late = []
                for _ in range(40):
                    due = time.perf_counter() + 0.01
                    time.sleep(0.01)
                    host.step(0.05)
                    late.append(time.perf_counter() - due)
        print(f"{name}: the median frame ends {statistics.median(late) * 1000:.1f} ms after it was due")
