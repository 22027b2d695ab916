import subprocess
import sys

import pytest

from support import ROOT

# Under --strict an ignore that is not needed is an error, so each one asserts that its line is flagged.
SAMPLE = """\
from typing import Any, assert_type

from hardpoint import Handle, Host, Mod, PluginHandle, hookimpl
from hardpoint_plugins.designations import Designation
from hardpoint_plugins.world import Point, Unit, UnitDestroyed, World


@hookimpl
def on_unit_destroyed(hp: Mod, event: UnitDestroyed) -> None:
    designations = hp.use("designations")
    assert_type(designations.nearest(1688, event.position), Designation | None)
    designations.nearest(1688, {"x": 0, "z": 0})
    designations.nearest(1688, Point(x=0, z=0))
    loose: dict[str, Any] = hp.state["place"]
    designations.nearest(1688, loose)
    hp.use("world").route("Hawk", [{"x": 0, "z": 0, "speed": 50}, event.position])
    assert_type(hp.use("ui").menu("Say/Hello", hp.log, {"side": "blue"}), Handle)
    assert_type(hp.use("another_mods"), Any)
    assert_type(hp.use("another_mods", {"optional": True}), Any)

    hp.log(event.unti)  # type: ignore[attr-defined]
    designations.neerest(1688)  # type: ignore[attr-defined]
    designations.get(designator="Hawk")  # type: ignore[call-arg]
    designations.nearest(1688, {"x": 0, "zz": 0})  # type: ignore[dict-item]
    hp.use("world").units({"side": "purple"})  # type: ignore[dict-item]
    hp.use("world", {"optional": True}).names()  # type: ignore[union-attr]


def embed(host: Host, hp: PluginHandle) -> World:
    assert_type(host.use("world").units({"kind": "ship"}), tuple[Unit, ...])
    assert_type(host.use("another_mods"), Any)
    return hp.use("world")
"""


@pytest.mark.slow
def test_mypy_knows_the_services_and_events(tmp_path):
    (tmp_path / "sample.py").write_text(SAMPLE)
    command = [sys.executable, "-m", "mypy", "--strict", str(tmp_path / "sample.py")]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def hook(annotation):
    return f"""
        import typing; from hardpoint import Event, Log; from hardpoint_plugins.ui import Mark, MarkAdded
        @hookimpl
        def on_mark_added(hp, event: {annotation}): pass
    """


@pytest.mark.parametrize("annotation", ["Log", "'UnitSpawned'", "dict[str, int]", "Log | None"])
def test_a_hook_annotated_with_another_type_is_refused_at_its_line(rig, annotation):
    rig.mod("m.py", hook(annotation))
    rig.open()
    assert "write event: MarkAdded" in rig.failure().message
    assert rig.failure().line == 3


@pytest.mark.parametrize(
    "annotation", ["MarkAdded", "'MarkAdded'", "Mark", "Event", "object", "typing.Any", "Log | MarkAdded", "'Unknown'"]
)
def test_a_hook_annotated_with_a_type_that_fits_is_accepted(rig, annotation):
    rig.mod("m.py", hook(annotation))
    rig.open()
    assert rig.failures() == []
