"""Query results as HTML."""
