"""The frame of a game's doctor: findings, their report, and its exit status."""

import platform
from collections.abc import Iterable
from importlib import metadata
from typing import Literal, NamedTuple

import click

from hardpoint import printable


class Finding(NamedTuple):
    """The result of one check. Only "WRONG" is a fault. None may hold a secret, since users pass reports on."""

    verdict: Literal["ok", "note", "WRONG"]
    subject: str
    text: str


def report(findings: Iterable[Finding]) -> int:
    """Prints each finding as it is made, and then the verdict. Gives the exit status."""
    versions = f"Hardpoint {metadata.version('hardpoint')}, Python {platform.python_version()}, {platform.platform()}"
    _print(Finding("note", "host", versions))
    faults = []
    for finding in findings:
        _print(finding)
        if finding.verdict == "WRONG":
            faults.append(finding.subject)
    verdict = f"Wrong: {', '.join(faults)}." if faults else "The link works."
    click.echo(f"\n{verdict} This report holds no secret, so you can put it in a bug report.")
    return 1 if faults else 0


def _print(finding: Finding) -> None:
    click.echo(printable(f"{finding.verdict:<6} {finding.subject:<8} {finding.text}"))
