"""What the facade takes and gives. A front end reads them, and needs no store.

A path is `PROJECT/path/in/tree`. Lines and columns count characters from 1, and offsets from 0.
"""
