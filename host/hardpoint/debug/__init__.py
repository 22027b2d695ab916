"""`hardpoint debug`. The adapter talks to the editor, and a child process, the debuggee, plays the program."""
