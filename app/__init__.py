"""Reads an index and serves it.

It knows no SQL, and not how any language is written.
"""
