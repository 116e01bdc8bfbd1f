"""What the facade takes and gives. No value holds on to an index, so a front end needs no store.

A path is `PROJECT/path/in/tree`. Lines and columns count characters from 1, and offsets from 0.
"""
