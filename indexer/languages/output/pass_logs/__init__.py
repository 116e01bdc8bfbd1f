"""Pass logs: their records, and what became of a function or an instruction in them.

It knows no source language, and never runs a pass.
"""
