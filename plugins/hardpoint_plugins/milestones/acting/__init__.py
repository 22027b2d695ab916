"""Does what an entry says, to the world and to players' screens."""
