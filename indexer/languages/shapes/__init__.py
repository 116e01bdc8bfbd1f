"""Shapes of IR: their language, and finding them in a dataflow.

It knows no index: its callers choose the dataflows.
"""
