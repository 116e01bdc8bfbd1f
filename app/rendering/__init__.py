"""Plain values as HTML."""
