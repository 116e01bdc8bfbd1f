"""Text in, records out: one analyzer for each language, and no I/O."""
