"""Turns what a dry host said into problems, without those that are known or that follow from others."""

import re
from collections.abc import Collection, Mapping

from hardpoint.check.dry_host import DryHost
from hardpoint.check.manifests import FoundMod
from hardpoint.check.problems import LINES_TO_PASTE, Problems
from hardpoint.check.sources import Use
from hardpoint.core.errors import Place
from hardpoint.core.records import Log, ModFailed, ModStarted

_LOCATED = re.compile(r"(?P<file>--set .+?|.+?\.(?:lua|py|toml|zip))(?::(?P<line>\d+))?: (?P<text>.*)", re.S | re.I)


def report_start(host: DryHost, mods: Mapping[str, FoundMod], uses: Collection[Use], problems: Problems) -> None:
    started = {each.data.mod for each in host.heard if isinstance(each.data, ModStarted)}
    absent = [
        f"the service '{use.mention.name}'" for use in uses if use.mention.use == "provide" and use.mod not in started
    ]
    known = list(problems)
    for emitted in host.heard:
        data = emitted.data
        if isinstance(data, ModFailed):
            place = Place(data.file, data.line) if data.file else None
            message = data.message.removeprefix(f"{place}: ")
            if not message.startswith(LINES_TO_PASTE, message.find("\n") - 1):
                message = message.partition("\n")[0]  # the rest says what a running host does about it
            same_file = [each for each in known if each.file == data.file and each.severity == "error"]
            if not (
                any(each.message == message or (data.line and each.line == data.line) for each in same_file)
                or (data.mod in mods and data.file == mods[data.mod].file.name)  # manifests are checked in full
                or any(service in message for service in absent)
                or problems.blames_lost_name(message)
            ):
                problems.add(message if place else f"{data.mod}: {message}", place)
        elif isinstance(data, Log) and data.level == "warning":
            _report_warning(emitted.source, data.text, mods, problems)


def _report_warning(source: str, text: str, mods: Mapping[str, FoundMod], problems: Problems) -> None:
    if located := _LOCATED.fullmatch(text):
        problems.add(located["text"], Place(located["file"], int(located["line"] or 0) or None), "warning")
    elif source != "host":  # the host's other warnings are of dependencies, which are checked in full
        draft = mods[source].draft if source in mods else None
        problems.add(text, Place(draft.shown[draft.main]) if draft else None, "warning")
