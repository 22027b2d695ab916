"""Says what is guessed about a recording or a feed, and what is left out of it."""

from hardpoint import Event, PluginHandle

MOST_TOPICS = 500


class ImportNoted(Event, frozen=True):
    """Something in a Tacview recording or feed was guessed, or left out."""

    text: str

    def describe(self) -> str:
        return self.text


class Notes:
    def __init__(self, hp: PluginHandle, source: str) -> None:
        self._hp = hp
        self._source = source
        self._topics: set[str] = set()

    def say(self, text: str) -> None:
        self._hp.emit(ImportNoted(f"{self._source}: {text}"))

    def once(self, topic: str, text: str) -> None:
        """For what any sound recording may hold."""
        if self._is_new(topic):
            self.say(text)

    def warn_once(self, topic: str, text: str) -> None:
        """For what a recording should not have left open."""
        if self._is_new(topic):
            self._hp.warn(f"{self._source}: {text}")

    def _is_new(self, topic: str) -> bool:
        if topic in self._topics or len(self._topics) >= MOST_TOPICS:
            return False
        self._topics.add(topic)
        if len(self._topics) == MOST_TOPICS:
            self._hp.warn(f"{self._source}: after {MOST_TOPICS} kinds of guess or omission, no new kind is told.")
        return True
