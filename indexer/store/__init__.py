"""The index file: the only code that knows its format."""
