"""From a position, an id or a name to symbols, and on to their definitions and uses.

It knows no particular language.
"""
