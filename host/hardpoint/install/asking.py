"""Shows the admin what a change asks for, and gets the answer."""

import sys
from collections.abc import Callable
from typing import NamedTuple

import click

from hardpoint.core.errors import MissionError
from hardpoint.install.description import PYTHON, describe, in_words
from hardpoint.install.package import Package
from hardpoint.install.plan import Plan
from hardpoint.mods.permissions import Permissions


class Asker(NamedTuple):
    say: Callable[[str], None]
    yes: bool
    trust: bool

    def about_permissions(self, plan: Plan) -> None:
        """An earlier answer holds for a later version from the same source, as far as it went."""
        lines, untrusted = list[str](), list[Package]()
        for package in filter(None, plan.packages.values()):
            old = plan.installation.locked.get(package.id)
            is_known = old and old.source == plan.locked[package.id].source
            needs_trust = package.python and not (is_known and old and old.trusted)
            untrusted += [package] if needs_trust else []
            if not (old and is_known):
                lines += describe(package)
                lines += [f"  It replaces {package.id} {old.version}, from {old.source}."] if old else []
            elif (more := package.asks.beyond(old)) != Permissions() or needs_trust:
                lines += [f"{package.title} asks for more than you permitted {old.version}."]
                lines += [f"  {PYTHON}"] if needs_trust else []
                lines += ["  It also asks to:", *in_words(more)] if more != Permissions() else []
        for line in (*lines, *plan.notes):
            self.say(line)
        self._need_trust(untrusted)
        if lines:
            self.confirm("Install, and permit that?")

    def about_python(self, plan: Plan) -> None:
        """For mods whose permissions are settled."""
        incoming = filter(None, plan.packages.values())
        self._need_trust(untrusted := [each for each in incoming if each.python and not plan.locked[each.id].trusted])
        for package in untrusted:
            plan.trust(package.id)

    def _need_trust(self, packages: list[Package]) -> None:
        if packages and not self.trust:
            names = " and ".join(f"{each.id} has Python, in {each.python}" for each in packages)
            raise MissionError(f"{names}. If you trust whoever wrote that, give --trust.")

    def confirm(self, question: str) -> None:
        if self.yes:
            return
        # On Windows, NUL passes for a terminal. Reading it ends at once, which is taken for a no.
        if not (sys.stdin and sys.stdin.isatty()):
            raise MissionError("this needs your answer, and there is no terminal to ask at. To agree, give --yes.")
        try:
            is_agreed = click.confirm(question)
        except click.Abort:
            is_agreed = False
        if not is_agreed:
            raise MissionError("you did not agree. To agree without being asked, give --yes.")
