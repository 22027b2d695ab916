"""Derives the editors' files and the reference from the Python declarations."""

from pathlib import Path

from tools.generate import dcs_coverage, lua_types, python_types, reference, schemas, sources
from tools.generate.declarations import read_declarations

CHECKOUT = Path(__file__).resolve().parents[2]


def generated_files() -> dict[str, str]:
    """What each generated file should hold, by its path in the checkout."""
    api = read_declarations()
    return {
        "lua/hardpoint_lua/types/hardpoint.lua": lua_types.render(api),
        "plugins/hardpoint_plugins/typed_services.pyi": python_types.render(api),
        "plugins/hardpoint_plugins/kit/schemas/mission.schema.json": schemas.render_mission(api),
        "plugins/hardpoint_plugins/kit/schemas/mod.schema.json": schemas.render_mod(api),
        "docs/reference.md": reference.render(api),
        "docs/sources.md": sources.render(),
        "docs/dcs-coverage.md": dcs_coverage.render(),
    }
