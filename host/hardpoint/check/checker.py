"""One check, from a path to its problems."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hardpoint.check.checked_mission import CheckedMission
from hardpoint.check.dry_host import DryHost
from hardpoint.check.manifests import check_dependencies, find_mods
from hardpoint.check.plugin_check import Check
from hardpoint.check.problems import CheckProblem, Problems
from hardpoint.check.sources import check_for_secrets, check_names, check_syntax, uses_in
from hardpoint.check.start import report_start
from hardpoint.mission.layers import Override
from hardpoint.mission.text import shown
from hardpoint.mods.change import Change


class Findings(NamedTuple):
    problems: list[CheckProblem]
    """In order of file and line."""
    story: list[str]


def find_problems(path: str, mods: Sequence[str] = (), settings: Sequence[str] = ()) -> Findings:
    """Raises `MissionError` if the path or the arguments cannot be used."""
    problems = Problems(shown(Path(path)))
    mission = CheckedMission(Path(path), list(map(Path, mods)), list(map(Override.parse, settings)), problems)
    Change(mission.folder).recover()
    found = list(find_mods(mission, problems))
    by_id = {mod.manifest.id: mod for mod in reversed(found)}  # of namesakes, the host takes the first
    drafts = [mod.draft for mod in found if mod.draft]
    uses = uses_in(drafts)
    check = Check(problems, uses, by_id)
    host = _rehearse(mission, check)

    check_dependencies(by_id, mission, host.plugin_versions, problems)
    for draft in drafts:
        check_syntax(draft, host, problems)
        check_for_secrets(draft, problems)
    check_names(uses, host, problems)
    report_start(host, by_id, uses, problems)
    for each in host.unasked():
        # One with no [permissions] is the admin's to allow, unless it is being checked by itself.
        if each.asks or not mission.files:
            problems.add(each.problem, each.place, "error" if each.asks and each.is_sure else "warning")
    return Findings(host.secrets.hide(list(problems)), host.secrets.hide(check.story))


def _rehearse(mission: CheckedMission, check: Check) -> DryHost:
    """A plugin's own rule, such as that a name is used once, ends the start. So start again without that setting.

    Mods come after plugins, so they start only once.
    """
    while True:
        host = DryHost(mission)
        error = host.rehearse(check)
        if error and not error.keys and mission.source:
            raise error
        if error is None or not mission.exclusions.catch(error):
            return host
