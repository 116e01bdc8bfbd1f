"""Folders and files: their pages, outlines and graphs, and what an editor asks of one file.

It knows no particular language.
"""
