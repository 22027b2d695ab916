"""What a live game has been told to do about its units, and has not done yet."""

from hardpoint_plugins.world.records import UnitSpec
from hardpoint_plugins.world.rollback import Rollback


class Awaited:
    def __init__(self, rollback: Rollback) -> None:
        self.coming: dict[str, UnitSpec] = {}
        """Told to appear."""
        self.going: dict[str, None] = {}
        self.late: dict[str, UnitSpec] = {}
        """The game has these, and has yet to bring them in."""
        self.changes = 0
        self._rollback = rollback
        rollback.afterwards.append(self._changed)

    def expect(self, name: str, spec: UnitSpec | None) -> None:
        """With no `spec`, it is to go. The latest order for a name is the one that is awaited."""
        self._rollback.keep(self.coming, self.going)
        self.came(name)
        self.went(name)
        if spec:
            self.coming[name] = spec
        else:
            self.going[name] = None
        self._changed()

    def came(self, name: str) -> None:
        """Or the game refused."""
        if self.coming.pop(name, None):
            self._changed()

    def went(self, name: str) -> None:
        self.going.pop(name, None)

    def clear(self) -> None:
        self.coming.clear()
        self.going.clear()
        self._changed()

    def _changed(self) -> None:
        self.changes += 1
