"""Reading a file of prizes, by the rule in docs/prize-files.md. `entries.py` is the way in."""
