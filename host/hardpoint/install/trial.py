"""What can be learnt of the incoming mods before they are installed."""

import contextlib
import sys
import tempfile
from pathlib import Path

from hardpoint.check.dry_host import DryHost
from hardpoint.core.errors import MissionError
from hardpoint.install.plan import Plan
from hardpoint.mods.change import write_files
from hardpoint.mods.draft import prepare


def check_compiles(plan: Plan) -> None:
    """It runs nothing. With no host running, this is all that stands between a broken mod and the next start."""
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


def state_versions(plan: Plan) -> dict[str, int]:
    """The newest state that each incoming mod knows. Only its start can tell, so call this once they are trusted."""
    if not plan.installation.mission:
        return {}
    mission = plan.installation.mission.reread()
    with tempfile.TemporaryDirectory(prefix="hardpoint-trial-", ignore_cleanup_errors=True) as scratch:
        for package in filter(None, plan.packages.values()):
            write_files(Path(scratch, "mods", package.id), package.files)
        staying = [each.snapshot.path for id, each in plan.installation.listings.items() if id not in plan.packages]
        mission.mod_roots = [Path(scratch, "mods"), *staying]
        mission.disabled = tuple(id for id in mission.disabled if id not in plan.packages)
        with contextlib.redirect_stdout(sys.stderr):
            return DryHost(mission).state_versions()
