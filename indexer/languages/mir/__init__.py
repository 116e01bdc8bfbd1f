"""Machine IR, in `.mir` files and in logs of the back end.

It knows IR, which it embeds, and no source language.
"""
