"""A file's text as pages show it: every token with its colour and its link.

It knows no HTML and no particular language.
"""
