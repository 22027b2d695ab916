"""What a plugin's `on_check` is given."""

from collections.abc import Collection

from hardpoint.check.problems import Problems
from hardpoint.check.sources import Use
from hardpoint.core.errors import Place


class Check:
    def __init__(self, problems: Problems, uses: Collection[Use], has_mods: bool) -> None:
        self.add = problems.add
        """Takes a message, its place, and "error" or "warning"."""
        self.has_mods = has_mods
        self.lost_words = problems.lost_words
        """The keys and texts in the settings that were left out for a mistake. Report nothing that follows from it."""
        self.story: list[str] = []
        """The lines that `--story` prints."""
        self._uses = uses

    def names_given_to(self, call: str) -> set[str]:
        """Those that the mods' source spells out, for "emit" or "set_flag"."""
        return {use.mention.name for use in self._uses if use.mention.use == call}

    def place_of(self, mod: str, text: str) -> Place | None:
        """Where that mod's source first spells out this text; or else, its file."""
        own = [use for use in self._uses if use.mod == mod]
        spelt = (use.place for use in own if use.mention.name == text)
        return min(spelt, default=Place(own[0].place.file) if own else None)
