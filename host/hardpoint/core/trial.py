"""A mod's start is a trial. Whatever must depend on its outcome joins it, with an action for each outcome."""

from collections.abc import Callable

from hardpoint.core.ownership import Owner

Action = Callable[[], object]


class Trial:
    def __init__(self) -> None:
        self.open = False
        self._mod = ""
        self._joined: list[tuple[Action | None, Action | None]] = []

    def begin(self, mod: str) -> None:
        self.open, self._mod = True, mod

    def covers(self, owner: Owner) -> bool:
        """Whether changes to what `owner` holds are undone. Those inside another mod are not."""
        return self.open and (owner.id == self._mod or owner.limits is None)

    def join(self, commit: Action | None = None, undo: Action | None = None) -> None:
        """Commits run in order if the start works, and undos in reverse if not. Outside a trial, commit at once."""
        if self.open:
            self._joined.append((commit, undo))
        elif commit:
            commit()

    def end(self, succeeded: bool) -> None:
        joined, self.open, self._joined = self._joined, False, []
        actions = [commit for commit, _ in joined] if succeeded else [undo for _, undo in reversed(joined)]
        for action in filter(None, actions):
            action()
