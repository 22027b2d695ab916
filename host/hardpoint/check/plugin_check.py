"""What a plugin's `on_check` is given."""

from collections.abc import Collection, Mapping

from hardpoint.check.manifests import FoundMod
from hardpoint.check.problems import Problems
from hardpoint.check.sources import Use
from hardpoint.core.errors import Place


class Check:
    def __init__(self, problems: Problems, uses: Collection[Use], mods: Mapping[str, FoundMod]) -> None:
        self.add = problems.add
        """Takes a message, its place, and "error" or "warning"."""
        self.has_mods = bool(mods)
        self.lost_words = problems.lost_words
        """The keys and texts in the settings that were left out for a mistake. Report nothing that follows from it."""
        self.story: list[str] = []
        """The lines that `--story` prints."""
        self._uses = uses
        self._mods = mods

    def calls(self) -> list[tuple[str, str, Place]]:
        """Each mod, call such as "world.spawn", and place. A library's calls are made by the mods that load it."""
        own = [(use.mod, use.mention.name, use.place) for use in self._uses if use.mention.use == "call"]
        return [each for each in own if (draft := self._mods[each[0]].draft) and draft.scripts]

    def texts_of(self, mod: str) -> list[str]:
        """The strings that its source spells out."""
        return [use.mention.name for use in self._uses if use.mod == mod and use.mention.use == "text"]

    def spells(self, mod: str, word: str) -> bool:
        """Whether that is anywhere in the mod's source."""
        draft = self._mods[mod].draft
        return any(word in text for text in draft.sources.values()) if draft else False

    def place_of_permissions(self, mod: str) -> Place | None:
        return self._mods[mod].file.place(["permissions"]) if mod in self._mods else None

    def names_given_to(self, call: str) -> set[str]:
        """Those that the mods' source spells out, for "emit" or "set_flag"."""
        return {use.mention.name for use in self._uses if use.mention.use == call}

    def place_of(self, mod: str, text: str) -> Place | None:
        """Where that mod's source first spells out this text; or else, its file."""
        own = [use for use in self._uses if use.mod == mod]
        spelt = (use.place for use in own if use.mention.name == text)
        return min(spelt, default=Place(own[0].place.file) if own else None)
