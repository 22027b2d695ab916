"""`hardpoint test`."""

import importlib.util
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import click

NO_TESTS = 5
WATCH_SECONDS = 0.3


class Unusable(click.ClickException):
    exit_code = 2


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("path", type=click.Path(exists=True, path_type=Path), default=".")
@click.argument("pytest_arguments", nargs=-1, type=click.UNPROCESSED)
@click.option("--watch", is_flag=True, help="Run them again at each save, until Ctrl-C.")
def test(path: Path, pytest_arguments: Sequence[str], watch: bool) -> None:
    """Run the Lua and Python tests of the mod or mission at PATH. Further arguments go to pytest."""
    if importlib.util.find_spec("pytest") is None:
        raise Unusable('tests need the test extra: run pip install ".[test]" in the clone of Hardpoint.')
    if not watch:
        raise SystemExit(_run(path, pytest_arguments))
    folder = path if path.is_dir() else path.parent
    try:
        while True:
            tested = _stamps(folder)
            _run(path, pytest_arguments)
            click.echo("Watching for a save; Ctrl-C stops.")
            latest, before = tested, None
            while latest == tested or latest != before:  # until a change has been quiet for a moment
                time.sleep(WATCH_SECONDS)
                latest, before = _stamps(folder), latest
    except KeyboardInterrupt:
        pass


def _run(path: Path, arguments: Sequence[str]) -> int:
    """In a new process, and with no bytecode kept, so that each run sees the files as they are."""
    targets = _tests_of(path)
    command = [sys.executable, "-B", "-P", "-m", "pytest", "--import-mode=importlib", "-p", "no:cacheprovider"]
    command += ["-p", "no:doctest"]  # or a Lua mod's test.txt would be run as Python
    status = subprocess.call([*command, "--tb=short", "--no-header", *targets, *arguments]) if targets else NO_TESTS
    if status == NO_TESTS:
        click.echo(f"There are no tests in {path}. Name them *_test.lua or test_*.py.", err=True)
    return 0 if status == 0 else 1 if status in (1, 2) else 2


def _tests_of(path: Path) -> list[Path]:
    if path.is_dir() or path.stem.startswith("test_") or path.stem.endswith("_test"):
        return [path]
    names = (f"{path.stem}_test.lua", f"{path.stem}_test.py", f"test_{path.stem}.py")
    return [file for file in map(path.with_name, names) if file.exists()]


def _stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    try:
        for entry in folder.iterdir():
            if entry.name.startswith(".") or entry.name in ("venv", "node_modules"):
                continue
            if entry.is_dir():
                stamps.update(_stamps(entry))
            elif entry.suffix.lower() in (".lua", ".py", ".toml"):
                stamps[entry] = (entry.stat().st_mtime_ns, entry.stat().st_size)
    except OSError:  # saved or removed just now; the next look will see it
        pass
    return stamps
