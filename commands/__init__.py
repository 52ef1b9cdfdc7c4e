"""The commands that `cli.py` runs, one file each."""
