"""The last release, taken from git, to hold today's code against."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from functools import cached_property

import pytest

from support import COMMAND, ROOT, skip_without

COMMIT = "bae8156"


class Release:
    def __init__(self, folder):
        skip_without(shutil.which("git"), "needs git")
        archive = subprocess.run(["git", "archive", "--format=zip", COMMIT], cwd=ROOT, capture_output=True)
        if archive.returncode:
            pytest.skip(f"this clone lacks the released commit, {COMMIT}; a shallow one needs git fetch --unshallow")
        self.files = folder / "checkout"
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(self.files)

    @cached_property
    def env(self):
        """In this environment, `python -m hardpoint` is the released program."""
        site = self.files.parent / "site"
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
        subprocess.run([*install, "--target", site, self.files], check=True, timeout=120)
        return {"PYTHONPATH": str(site)}

    def hardpoint(self, *args, **options):
        command = [*COMMAND, *map(str, args)]
        env = os.environ | self.env
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, env=env, **options)
