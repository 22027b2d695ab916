"""`hardpoint dcs`."""

from hardpoint_plugins.bridge import commands_for

dcs = commands_for(
    "dcs",
    'Link to a DCS World server. SAVED_GAMES_DIR is its profile, such as "Saved Games/DCS".',
    "SAVED_GAMES_DIR",
    "hardpoint_plugins.dcs.link.hook_file:HookFile",
)
