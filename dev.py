"""Installs Hardpoint in .venv, then runs a task: `python dev.py demo`, `python dev.py play`, `python dev.py test`.

Further arguments go to `hardpoint run` or to pytest. HARDPOINT_VENV names another place for the environment.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TASKS = {
    "demo": (".", ["hardpoint", "run", "examples/convoy"]),
    "play": (".", ["tools.play"]),
    "test": (".[dev]", ["pytest", "-n", "auto"]),
    "soak": (".[dev,soak]", ["tests.soak"]),
    "generate": (".[dev]", ["tools.generate"]),
    "bench": (".[dev]", ["tests.benchmarks"]),
}


def install(requirement: str) -> Path:
    folder = Path(os.environ.get("HARDPOINT_VENV", ROOT / ".venv"))
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    stamp, project = folder / f"installed{requirement}.toml", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != project:
        print(f"Installing into {folder} ...", flush=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--editable", requirement], cwd=ROOT, check=True)
        stamp.write_bytes(project)
    return python


def main(task: str = "", *more: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        sys.exit("Hardpoint needs Python 3.11 or later.")
    if task not in TASKS:
        sys.exit(f"usage: python dev.py {'|'.join(TASKS)} [arguments]")
    requirement, command = TASKS[task]
    process = subprocess.Popen([install(requirement), "-m", *command, *more], cwd=ROOT)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # Ctrl-C reaches the child too, which stops cleanly
            continue


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
