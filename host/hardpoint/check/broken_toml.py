"""Reads what it can of a TOML file, and reports the rest."""

import re
from itertools import pairwise
from pathlib import Path

from hardpoint.check.problems import Problems
from hardpoint.core.errors import MissionError
from hardpoint.mission.text import read_text
from hardpoint.mission.toml_file import ASSIGNMENT, HEADER, TomlFile

MOST_ERRORS_IN_A_TABLE = 20
_NAME = re.compile(r"""\bname\s*=\s*["']?([^"'\n]+)""")


def read_leniently(path: Path, content: bytes, problems: Problems) -> TomlFile:
    """Faulty lines are blanked, so that the others keep their numbers."""
    try:
        return TomlFile(path, content)
    except MissionError:
        lines = read_text(content).split("\n")
    starts = [index for index, line in enumerate(lines) if index and (HEADER.match(line) or re.match(r"\[+\w", line))]
    for start, end in pairwise([0, *starts, len(lines)]):
        written = lines[start:end]
        lines[start:end] = _usable_lines(path, written, start, problems)
        if not any(lines[start:end]):
            problems.lost_names.update(_NAME.findall("\n".join(written)))
    try:
        return TomlFile(path, "\n".join(lines).encode())
    except MissionError as error:  # between tables, such as a heading that is there twice
        problems.add_error(error)
        line = error.place and error.place.line
    try:
        return TomlFile(path, "\n".join(lines[: (line or 1) - 1]).encode())
    except MissionError:
        return TomlFile(path, b"")


def _usable_lines(path: Path, table: list[str], offset: int, problems: Problems) -> list[str]:
    lines = list(table)
    for _ in range(MOST_ERRORS_IN_A_TABLE):
        try:
            TomlFile(path, ("\n" * offset + "\n".join(lines) + "\n").encode())
        except MissionError as error:
            problems.add_error(error)
            index = ((error.place and error.place.line) or 0) - 1 - offset
            if not 0 <= index < len(lines) or not _stands_alone(lines, index):
                break
            lines[index] = ""
        else:
            # An entry of a list that has lost a line would only be blamed for lacking it.
            if lines == table or not table[0].lstrip().startswith("[["):
                return lines
            break
    return [""] * len(table)


def _stands_alone(lines: list[str], index: int) -> bool:
    """Whether the line is a whole assignment, and no part of a longer one."""
    texts = (lines[index], "".join(lines[:index]))
    closed = all(text.count("[") + text.count("{") == text.count("]") + text.count("}") for text in texts)
    return closed and bool(ASSIGNMENT.match(lines[index]))
