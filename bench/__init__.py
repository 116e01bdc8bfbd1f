"""Measurements on a real tree. Run each with `python -m bench.NAME TREE`."""
