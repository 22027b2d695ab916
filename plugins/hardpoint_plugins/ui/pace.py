"""Holds each mod to as many messages as a live game can show, so that none has to be dropped on the way."""

from hardpoint import HardpointError, PluginHandle

AT_ONCE, PER_SECOND = 1000, 200


class MessagePace:
    """It goes by the clock, and not by what the game has taken, so that a replay meets the same limit."""

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._all_shown_at: dict[str, float] = {}

    def count(self, mod: str) -> None:
        now = self._hp.now()
        before = max(self._all_shown_at.get(mod, now), now)
        if round((before - now) * PER_SECOND) >= AT_ONCE:
            raise HardpointError(
                f"this message was not sent: on a live game a mod may send {AT_ONCE:,} at once, and then "
                f"{PER_SECOND} a second. Send fewer, with several lines in each."
            )
        self._all_shown_at[mod] = before + 1 / PER_SECOND
        self._hp.if_start_fails(lambda: self._all_shown_at.update({mod: before}))
