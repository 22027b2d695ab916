"""Long runs, each in its own process. Arguments choose some by name: `python dev.py soak kills fuzz:miz`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
RUNS = [
    *(f"endurance:{name}" for name in ("reloads", "kills", "faults")),
    "week:churn",
    "story:killed",
    *(f"fuzz:{name}" for name in ("mission", "mod", "miz", "tile", "packet", "state", "acmi", "journal")),
]


def main(wanted):
    failed = []
    path = os.pathsep.join([str(HERE.parent), *filter(None, [os.environ.get("PYTHONPATH")])])
    for run in RUNS:
        if not wanted or any(word in run for word in wanted):
            script, name = run.split(":")
            with tempfile.TemporaryDirectory() as folder:
                command = [sys.executable, HERE / f"{script}.py", name, folder]
                environment = os.environ | {"PYTHONPATH": path}
                result = subprocess.run(
                    command, env=environment, timeout=7200, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
                )
            lines = result.stdout.decode(errors="replace").splitlines()
            print(f"{run}:", "\n".join(lines[-40:] if result.returncode else lines[-1:]), flush=True)
            failed += [run] if result.returncode else []
    return f"failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
