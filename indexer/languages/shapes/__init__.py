"""Shapes of IR: their language, and finding them in a dataflow."""
