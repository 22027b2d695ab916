"""Finds the mistakes in incoming mods that show without running them."""

from hardpoint.check.dry_host import DryHost
from hardpoint.core.errors import MissionError
from hardpoint.install.plan import Plan
from hardpoint.mods.draft import prepare


def check_compiles(plan: Plan) -> None:
    """With no host running, this is all that stands between a broken mod and the next start."""
    if not (mission := plan.installation.mission):
        return
    with DryHost(mission) as host:
        for package in filter(None, plan.packages.values()):
            try:
                draft = prepare(package.snapshot, package.manifest, mission)
                if not package.manifest.api:  # which only a started plugin offers
                    host.compile(draft)
            except MissionError as error:
                raise MissionError(f"{package.title} cannot start: {error}") from None
