"""Compares derived classes and overrides with libclang."""
