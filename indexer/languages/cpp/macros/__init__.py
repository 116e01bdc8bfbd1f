"""Expands macros where they declare or name something, and reads the fragments that they fill.

`selection` chooses what to expand, `splicing` hands the result to the grammar, and `placing` moves
what the grammar finds back to the written text. What stands in a fragment travels there as `made`.

It knows other files only through its surroundings, and no linker.
"""
