"""The mods that come with Hardpoint."""

from pathlib import Path


def ready_made_mods() -> dict[str, Path]:
    """Their folders, by name."""
    here = Path(__file__).parent
    # A wheel carries a copy of `mods/`. An editable install finds the folder itself.
    shelf = next(each for each in (here / "shelf", here.parents[2] / "mods") if each.is_dir())
    return {each.name: each for each in shelf.iterdir() if (each / "mod.toml").exists()}
