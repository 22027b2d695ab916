"""Runs one script under today's code and under the last release, which take turns."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from released import Release

RELEASE = "0.2.0"
SCRIPTS = Path(__file__).with_name("scripts")


@cache
def release():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return Release(Path(folder))


def in_both_versions(script, folder, *args, rounds=7):
    """For each name that the script prints in a JSON object, its seconds in each round: today's, then the release's.

    Each version has a folder of its own to work in. The first round only fills their caches: bytecode and Numba's.
    """
    versions = {folder / "today": {}, folder / "released": release().env}
    results = [[_run(script, place, env, args) for place, env in versions.items()] for _ in range(rounds + 1)][1:]
    return {name: tuple([each[name] for each in side] for side in zip(*results, strict=True)) for name in results[0][0]}


def _run(script, folder, env, args):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, SCRIPTS / script, *map(str, args)]
    env = os.environ | env | {"PYTHONDONTWRITEBYTECODE": ""}  # the release is compiled as it is installed
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout.splitlines()[-1])
