"""Installs Hardpoint in .venv, then runs a task: `python dev.py demo`, `python dev.py play`, `python dev.py test`.

Further arguments go to `hardpoint` or to pytest. HARDPOINT_VENV names another place for the environment.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TASKS = {
    "demo": (".", ["hardpoint", "run", "examples/convoy"]),
    "play": (".", ["hardpoint", "luanti", "play", "--folder", ".hardpoint/play"]),
    "test": (".[dev]", ["pytest", "-n", "auto"]),
    "soak": (".[dev,soak]", ["tests.soak"]),
    "generate": (".[dev]", ["tools.generate"]),
    "bench": (".[dev]", ["tests.benchmarks"]),
}
GAMES = {"convoy": "examples/luanti", "defence": "examples/defence", "hill": "examples/hill"}


def with_mission(words: tuple[str, ...]) -> tuple[str, ...]:
    """`play` takes an example's name for its folder, and by default plays the convoy."""
    name, *options = words if words and not words[0].startswith("-") else ("convoy", *words)
    if name not in GAMES and not (ROOT / name).exists():
        sys.exit(f"There is no example '{name}'. Choose from {', '.join(GAMES)}, or give a mission's folder.")
    return GAMES.get(name, name), *options


def install(requirement: str) -> Path:
    folder = Path(os.environ.get("HARDPOINT_VENV", ROOT / ".venv"))
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp, project = folder / f"installed{requirement}.toml", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != project:
        print(f"Installing into {folder} ...", flush=True)
        if not any(python.parent.glob("pip*")):  # a try that failed, as without Debian's python3-venv, leaves a Python
            venv.create(folder, with_pip=True)
        if subprocess.run([python, "-m", "pip", "install", "--quiet", "--editable", requirement], cwd=ROOT).returncode:
            sys.exit("pip could not install Hardpoint. Mend what it says above, and run this again.")
        stamp.write_bytes(project)
    return python


def main(task: str = "", *more: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can say so)
        sys.exit("Hardpoint needs Python 3.11 or later.")
    if task not in TASKS:
        sys.exit(f"usage: python dev.py {'|'.join(TASKS)} [arguments]")
    requirement, command = TASKS[task]
    more = with_mission(more) if task == "play" else more
    words = [str(install(requirement).absolute()), "-m", *command, *more]
    os.chdir(ROOT)
    if sys.platform != "win32":
        os.execv(words[0], words)  # so that every signal reaches the task
    process = subprocess.Popen(words)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # Ctrl-C reaches the child too, which stops cleanly
            continue


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
