"""Brings an index up to date with its tree. It knows languages only through the registry."""
