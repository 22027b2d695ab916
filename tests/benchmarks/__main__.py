"""Prints one table of benchmarks. Arguments choose some by name: `python dev.py bench events`."""

import gc
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
sys.path[:0] = [str(HERE), str(HERE.parent)]


def main(wanted):
    from support import Rig

    print("| Work | Measured | Baseline | Result | Target | Met |\n|---|---|---|---|---|---|")
    for module in pkgutil.iter_modules([str(HERE)]):
        if not module.name.startswith("bench_"):
            continue
        for name, benchmark in list(vars(importlib.import_module(module.name)).items()):
            if name.startswith("bench_") and (not wanted or any(word in f"{module.name}.{name}" for word in wanted)):
                gc.collect()  # or this benchmark would pay to free the last one's world
                with tempfile.TemporaryDirectory() as folder:
                    rig = Rig(Path(folder))
                    try:
                        for row in benchmark(rig):
                            print(f"| {' | '.join(row)} |", flush=True)
                    except pytest.skip.Exception as reason:
                        print(f"| {name.removeprefix('bench_')} is not measured: {reason} | | | | | |")
                    assert not rig.failures(), rig.failures()
                    if rig.host:
                        rig.host.close()


if __name__ == "__main__":
    main(sys.argv[1:])
