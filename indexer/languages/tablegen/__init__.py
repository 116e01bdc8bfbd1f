"""TableGen, read without running it.

`read` parses one file, `evaluate` works out records across files, `names` says which C++ names
tblgen's back ends write for them, and `link` puts those together. None knows the store.
"""
