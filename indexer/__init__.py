"""Reads a source tree and writes its index. It knows nothing of the app."""
