"""Feeds one reader with atheris. Anything but success or a clean refusal ends the run, and saves the input."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hardpoint", "hardpoint_plugins"]):
    from hardpoint import MissionError
    from soak.readers import READERS
    from support import Rig

SECONDS = int(os.environ.get("HARDPOINT_FUZZ_SECONDS", "300"))


def fuzz(name, folder):
    read, seeds = READERS[name](Rig(folder / "mission"))
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)

    def one(data):
        with contextlib.suppress(MissionError):
            read(data)

    memory = 16_000 if name == "tile" else 4000  # this reader grows under atheris, though not without it
    flags = [f"-max_total_time={SECONDS}", "-max_len=16384", "-timeout=60", f"-rss_limit_mb={memory}", "-seed=1"]
    atheris.Setup([sys.argv[0], str(corpus), *flags, f"-artifact_prefix={tempfile.gettempdir()}/fuzz-{name}-"], one)
    atheris.Fuzz()


if __name__ == "__main__":
    fuzz(sys.argv[1], Path(sys.argv[2]))
