"""The query language: from text to a tree. It knows no index."""
