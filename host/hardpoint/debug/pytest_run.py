"""Runs a test file in the debuggee. A Python test's own lines can be stepped through, as a mod's can."""

from collections.abc import Generator
from functools import cache
from pathlib import Path

import pytest

from hardpoint.core.errors import Place, ScriptError
from hardpoint.debug.sources import text_in
from hardpoint.debug.stops import Stops
from hardpoint.inspection.inspector import Failure
from hardpoint.inspection.python import PythonSubject
from hardpoint.inspection.subjects import Script

OPTIONS = "--import-mode=importlib --tb=short --no-header --capture=no -p no:cacheprovider -p no:faulthandler"


def run_tests(file: Path, stops: Stops) -> int:
    plugins = [_PythonTests(file, stops)] if file.suffix.lower() == ".py" else []
    return int(pytest.main([*OPTIONS.split(), str(file)], plugins))


class _PythonTests:
    def __init__(self, file: Path, stops: Stops) -> None:
        self._subject = PythonSubject(file.name, {str(file): Script(str(file), text_in(file) or "", None, 2)})
        self._stops = stops
        stops.add_subject(self._subject)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self) -> Generator[None, object, object]:
        __tracebackhide__ = True
        self._stops.tracker.enter(self._subject, None, is_handler=True)
        try:
            return (yield)
        except (Exception, pytest.fail.Exception) as error:
            frames = cache(self._subject.take_failed(error))
            place = Place(frames()[0].file, frames()[0].line) if frames() else None
            self._stops.at_failure(
                Failure(self._subject, ScriptError(f"{type(error).__name__}: {error}", place), frames)
            )
            raise
        finally:
            self._stops.tracker.leave()

    pytest_runtest_call = pytest_runtest_teardown = pytest_runtest_setup
