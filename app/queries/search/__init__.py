"""The query language, and finding what a query matches."""
