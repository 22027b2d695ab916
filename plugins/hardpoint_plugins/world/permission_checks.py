"""For `check`: the calls in mods' source that need a permission."""

from typing import TYPE_CHECKING

from hardpoint import Place, PluginHandle, nearest_name, reserved_ids, suggest
from hardpoint_plugins.world.dispatcher import Dispatcher

if TYPE_CHECKING:
    from hardpoint import Check

_OF_OTHER_SERVICES = {
    "weapons.fire": "explode",
    "weapons.show": "explode",
    "ui.click": "click",
    "ui.place_mark": "place_mark",
    "picture.say": "say",
    "milestones.reach": "reach",
}


def check_calls(hp: PluginHandle, orders: Dispatcher, check: "Check") -> None:
    permissions = orders.permissions
    needs: dict[str, dict[str, Place]] = {}
    for mod, written, place in check.calls():
        call = _OF_OTHER_SERVICES.get(written) or written.removeprefix("world.")
        if permissions.is_needed_for(call):
            needs.setdefault(mod, {}).setdefault(call, place)
    for mod, calls in needs.items():
        # A reading cannot tell which calls are on virtual units, or are made only if they are allowed.
        is_sure = not (check.spells(mod, "virtual") or check.spells(mod, ".can("))
        for call, place in calls.items():
            orders.note_use(call, mod, place, is_sure)
        if is_sure and (lacking := orders.lacks(mod, calls)):
            check.add(f"{mod} makes calls that the live game will refuse: {lacking}", min(calls.values()), "warning")
    mods = [each.id for each in hp.admin.mods()]
    for name in set(hp.settings.get("allow", ())) - {*mods, *reserved_ids()}:
        if nearest := nearest_name(name, [*mods, "milestones"]):  # any other may be a mod that is absent for now
            error = hp.setting_error(f"names no mod. Did you mean '{nearest}'?", "allow", name)
            check.add(error.problem, error.place, "warning")
    for mod in mods:
        for call in set(hp.asked_by(mod)) - set(permissions.names):
            problem = f"{mod} asks for '{call}', which is no call. {suggest(call, permissions.names)}"
            # Another mission may declare it.
            check.add(problem, check.place_of_permissions(mod), "warning" if "." in call else "error")
