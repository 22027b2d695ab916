"""What came of a reload or an enable. A `mod` here is one of the status's."""

from typing import Any


def outcome(reply: dict[str, Any], *problems: str | None) -> dict[str, Any]:
    """The reply, with an `error` if there is any problem."""
    error = "\n".join(filter(None, problems))
    return reply | {"error": error} if error else reply


def has_fault(mod: dict[str, Any]) -> bool:
    """An error in a callback does not count, since the version that raised it did start."""
    return bool(mod["refused"] or (mod["error"] and mod["error"].phase != "callback"))


def why_not_in_use(mod: dict[str, Any]) -> str | None:
    """None if the mod's latest save is running."""
    if mod["status"] == "disabled":
        return f"{mod['id']} is disabled. Enable it first."
    if mod["waits_for"] and not mod["refused"]:
        return f"{mod['id']} is waiting: {mod['waits_for']}"
    if has_fault(mod):
        return str((mod["refused"] if mod["error"].phase == "callback" else mod["error"]).message)
    return None if mod["status"] == "running" else f"{mod['id']} is {mod['status']}."
