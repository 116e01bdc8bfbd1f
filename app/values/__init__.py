"""What the facade takes and gives. They know no store, so a front end needs none.

A path is `PROJECT/path/in/tree`. Lines and columns count characters from 1, and offsets from 0.
"""
