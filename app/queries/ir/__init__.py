"""Aids to reading IR."""
