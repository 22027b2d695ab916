"""What a mod is, needs and asks for, in plain words. Its code is only read."""

from collections.abc import Iterator

from hardpoint.check import literals
from hardpoint.core.errors import shorten
from hardpoint.core.installed import entry_points
from hardpoint.install.package import Package
from hardpoint.mission.text import read_text
from hardpoint.mods.dependencies import wanted
from hardpoint.mods.files import Snapshot
from hardpoint.mods.permissions import Permissions

PYTHON = "It has Python code, so it can do anything that you can on this machine, whatever it asks for."


def describe(package: Package) -> Iterator[str]:
    manifest = package.manifest
    origin = "a ready-made mod" if package.source.kind == "ready-made" else f"from {package.source}"
    yield f"{package.title}, {origin}" + (f" (commit {package.commit[:12]})" if package.commit else "")
    if manifest.description:  # quoted and on one line, so that it cannot pass for what follows
        yield f'  Its author says: "{shorten(" ".join(manifest.description.split()), 200)}"'
    if manifest.requires:
        yield f"  It needs: {_line(', '.join(wanted(*each) for each in manifest.requires.items()))}."
    if manifest.packages:
        yield f"  It needs these Python packages, which you install yourself: {_line(', '.join(manifest.packages))}."
    yield f"  {PYTHON}" if package.python else "  It is written in Lua, and runs in a sandbox."
    if package.asks == Permissions():
        yield "  It asks for no permissions."
    else:
        yield "  It asks to:"
        yield from in_words(package.asks)


def in_words(permissions: Permissions) -> Iterator[str]:
    (entry,) = entry_points("hardpoint.permissions").select(name="world")
    yield from (f"    - {entry.load()(call)} ({call})" for call in permissions.world)
    yield from (f"    - send requests, with anything that it knows, to {host}" for host in permissions.http)


def services_named(package: Package) -> Iterator[str]:
    names = {mention.name for mention in mentions(package.snapshot) if mention.use == "use"}
    yield f"  Its source names these services: {_line(', '.join(sorted(names))) or 'none'}."
    yield "  That is only a reading of the source. Its code can reach others, by names that it puts together."


def mentions(snapshot: Snapshot) -> Iterator[literals.Mention]:
    for file, content in snapshot.files.items():
        if file.lower().endswith((".lua", ".py")):
            yield from literals.in_file(file, read_text(content))


def _line(text: str) -> str:
    return " ".join(text.split())
