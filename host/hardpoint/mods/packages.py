"""The Python packages that a mod needs. They are only looked for; installing is the admin's choice."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from packaging.requirements import Requirement


def is_requirement(text: str) -> bool:
    try:
        _parse(text)
    except ValueError:
        return False
    return True


def complaint_about(packages: Iterable[str]) -> str | None:
    """What is missing, with the command that installs it."""
    lacks = {_without_marker(each): lack for each in _applying(packages, "") if (lack := _lack(each))}
    if not lacks:
        return None
    python = subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
    needs = "; and ".join(f"{package}, {lack}" for package, lack in lacks.items())
    # Every shell takes double quotes, and without them > would write a file.
    quoted = " ".join(f'"{package}"' for package in lacks)
    return f"packages: this mod needs {needs}. Run: {python} -m pip install {quoted}"


def _parse(text: str) -> "Requirement":
    from packaging.requirements import Requirement  # slow to import, and few mods name a package

    return Requirement(text)


def _applying(packages: Iterable[str], extra: str) -> list["Requirement"]:
    return [each for each in map(_parse, packages) if not each.marker or each.marker.evaluate({"extra": extra})]


def _lack(package: "Requirement", with_extras: bool = True) -> str | None:
    try:
        found = metadata.distribution(package.name)
    except metadata.PackageNotFoundError:
        return "which is not installed"
    if not package.specifier.contains(found.version, prereleases=True):
        return f"but {found.version} is installed"
    for extra in sorted(package.extras) if with_extras else ():
        for part in _applying(found.requires or (), extra):
            if _lack(part, with_extras=False):
                return f"which lacks {_without_marker(part)}"
    return None


def _without_marker(package: "Requirement") -> str:
    return str(package).partition(";")[0].strip()
