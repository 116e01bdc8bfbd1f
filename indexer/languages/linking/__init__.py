"""What the linkers of all languages share: tables of names, includes and links.

It knows no particular language.
"""
