"""Exact answers for the C family, from the user's libclang and compilation database.

It alone of the languages reads files on disk, as a compiler must. It knows no index.
"""
