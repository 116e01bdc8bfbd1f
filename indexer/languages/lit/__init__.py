"""The one reader of RUN, DEFINE and CHECK lines, in a test of any language."""
