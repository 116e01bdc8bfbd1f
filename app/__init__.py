"""Reads an index and serves it."""
