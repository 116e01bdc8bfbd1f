"""Names across files."""
