"""`hardpoint luanti`."""

from hardpoint_plugins.bridge import commands_for

luanti = commands_for(
    "luanti",
    "Link to a Luanti server. WORLD_DIR is its world: the folder with world.mt.",
    "WORLD_DIR",
    "hardpoint_plugins.luanti.mod_folder:ModFolder",
)
