"""From the text of one file to its targets and statements. It evaluates nothing.

It knows no other file.
"""
