"""Reads a source tree and writes its index."""
