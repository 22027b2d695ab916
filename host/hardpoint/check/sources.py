"""What can be told from the mods' source without running it: syntax, and the names of hooks and events."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from hardpoint.check import literals
from hardpoint.check.dry_host import DryHost
from hardpoint.check.literals import Mention
from hardpoint.check.problems import Problems
from hardpoint.core.errors import MissionError, Place, nearest_name, suggest
from hardpoint.core.events import STOP
from hardpoint.mods.draft import Draft

_SECRET_ADDRESS = re.compile(
    r"https?://[\w.%-]+:[\w.%-]+@"
    r"""|https?://[^\s"']{0,200}?(hooks?[/.]|/bot\d|[?&](token|key|sig)=)[^\s"']{0,200}?(?=\w{0,60}[\dA-Z])\w{10}"""
)


class Use(NamedTuple):
    mod: str
    place: Place
    mention: Mention


def check_syntax(draft: Draft, host: DryHost, problems: Problems) -> None:
    for name, text in draft.sources.items():
        try:
            host.compile(draft._replace(sources={name: text}))
        except MissionError as error:
            problems.add_error(error)


def check_for_secrets(draft: Draft, problems: Problems) -> None:
    for name, text in draft.sources.items():
        for found in _SECRET_ADDRESS.finditer(text):
            problems.add(
                "this line holds a webhook's address, or one with a password. Whoever gets the mod, or a journal of a "
                "run, can use it. Move it to a setting named webhook, in mission.custom.toml.",
                Place(draft.shown[name], text.count("\n", 0, found.start()) + 1),
                "warning",
            )


def uses_in(drafts: Iterable[Draft]) -> list[Use]:
    return [
        Use(draft.manifest.id, Place(draft.shown[name], mention.line), mention)
        for draft in drafts
        for name, text in draft.sources.items()
        for mention in literals.in_file(name, text)
    ]


def check_names(uses: Collection[Use], host: DryHost, problems: Problems) -> None:
    emitted = {use.mention.name for use in uses if use.mention.use == "emit"}
    for mod, place, mention in uses:
        use, name = mention.use, mention.name
        if use == "hook":
            complaint = _complaint_about_hook(mention, {*host.declared_events, *(e for e in emitted if "." in e)})
        elif use == "emit" or (use == "on" and name != STOP):
            complaint = host.complaint_about_event(mod, name)
        else:
            continue
        if complaint:
            problems.add(complaint, place)
        elif use == "on" and "." in name and name not in emitted and (nearest := _nearest_event(name, emitted)):
            # Only a warning, since a game, or a name that is put together, may yet send it.
            problems.add(f"no mod is seen to emit '{name}'. Did you mean '{nearest}'?", place, "warning")


def _nearest_event(name: str, emitted: Collection[str]) -> str | None:
    """Compared part by part, or all the events of one mod would look alike."""
    sender, _, event = name.rpartition(".")
    parts = [each.rpartition(".") for each in emitted]
    sender = nearest_name(sender, [each[0] for each in parts]) or sender
    nearest = nearest_name(event, [each[2] for each in parts if each[0] == sender])
    return nearest and f"{sender}.{nearest}"


def _complaint_about_hook(hook: Mention, events: Collection[str]) -> str | None:
    dotted = {f"on_{event.replace('.', '_')}": event for event in events if "." in event}
    hooks = {"on_start": ["hp"], "on_stop": ["hp"]} | {f"on_{e}": ["hp", "event"] for e in events if "." not in e}
    if hook.name not in hooks:
        if event := dotted.get(hook.name):
            return f"'{event}' has a dot, so it has no hook. In on_start, call hp.on(\"{event}\", f)."
        return f"there is no hook '{hook.name}'. {suggest(hook.name, hooks)}"
    for argument in hook.arguments:
        if argument not in hooks[hook.name]:
            return f"{hook.name} has no argument '{argument}'; write {hook.name}({', '.join(hooks[hook.name])})."
    return None
