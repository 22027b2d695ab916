"""A mod's start is a trial: what it causes waits, and what it replaces comes back if it fails."""

from collections.abc import Callable

from hardpoint.core.ownership import Owner

Action = Callable[[], object]


class Trial:
    def __init__(self) -> None:
        self.open = False
        self._mod = ""
        self._on_success: list[Action] = []
        self._on_failure: list[Action] = []

    def begin(self, mod: str) -> None:
        self.open, self._mod = True, mod

    def covers(self, owner: Owner) -> bool:
        """Whether changes to what `owner` holds are undone. Those inside another mod are not."""
        return self.open and (owner.id == self._mod or owner.limits is None)

    def defer(self, action: Action) -> None:
        """Run `action` when the trial succeeds; at once if there is none."""
        if self.open:
            self._on_success.append(action)
        else:
            action()

    def on_failure(self, action: Action) -> None:
        if self.open:
            self._on_failure.append(action)

    def end(self, succeeded: bool) -> None:
        actions = self._on_success if succeeded else self._on_failure[::-1]
        self.open, self._on_success, self._on_failure = False, [], []
        for action in actions:
            action()
