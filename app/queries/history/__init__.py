"""What git knows of a project. It is asked when a page needs it.

Its answers are cut to what the index admits. It knows no particular language.
"""
