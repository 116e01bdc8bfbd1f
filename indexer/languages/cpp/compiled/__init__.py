"""Exact answers for the C family, from the user's libclang and compilation database."""
