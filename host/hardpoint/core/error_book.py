"""What it takes to report one owner's errors at their line, and each only once."""

from collections import Counter

from hardpoint.core.errors import Place

MAX_DISTINCT_ERRORS = 100


class ErrorBook:
    __slots__ = ("counts", "files")

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        """Its Python source, by the file name that tracebacks give."""
        self.counts: Counter[Place | None] = Counter()

    def count(self, place: Place | None) -> int:
        """How often an error has now happened there."""
        key = place if len(self.counts) < MAX_DISTINCT_ERRORS or place in self.counts else None
        self.counts[key] += 1
        return self.counts[key]

    def forget_lines_of(self, file: str) -> None:
        """The next error at each of its lines is news. The earlier ones still count toward the total."""
        for place in [each for each in self.counts if each and each.file == file and each.line]:
            self.counts[Place(file)] += self.counts.pop(place)
