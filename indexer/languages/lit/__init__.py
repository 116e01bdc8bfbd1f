"""The one reader of RUN, DEFINE and CHECK lines, in a test of any language.

It knows none of those languages.
"""
