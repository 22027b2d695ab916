"""The live link to a DCS server: the host's end, and the commands that install and examine the game's."""
