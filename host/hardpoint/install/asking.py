"""Shows the admin what a change asks for, and gets the answer."""

import sys
from collections.abc import Callable
from typing import NamedTuple

import click

from hardpoint.core.errors import MissionError
from hardpoint.install.description import PYTHON, describe, in_words
from hardpoint.install.plan import Plan
from hardpoint.mods.permissions import Permissions


class Asker(NamedTuple):
    say: Callable[[str], None]
    yes: bool
    trust: bool

    def about_permissions(self, plan: Plan) -> None:
        """An earlier answer holds for a later version from the same source, as far as it went."""
        must_ask, untrusted = False, []
        for package in filter(None, plan.packages.values()):
            old = plan.installation.locked.get(package.id)
            old = old if old and old.source == plan.locked[package.id].source else None
            needs_trust = package.has_python and not (old and old.trusted)
            if old is None:
                lines = list(describe(package))
            else:
                more = package.asks.beyond(old)
                lines = [f"  {PYTHON}"] * needs_trust + ["  It also asks to:", *in_words(more)] * (
                    more != Permissions()
                )
                lines[:0] = [f"{package.title} asks for more than you permitted {old.version}."] * bool(lines)
            for line in lines:
                self.say(line)
            must_ask |= bool(lines)
            untrusted += [package.id] * needs_trust
        for note in plan.notes:
            self.say(note)
        self.about_python(untrusted)
        if must_ask:
            self.confirm("Install, and permit that?")

    def about_python(self, untrusted: list[str]) -> None:
        if untrusted and not self.trust:
            raise MissionError(f"{', '.join(untrusted)} is written in Python. If you trust its author, give --trust.")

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
