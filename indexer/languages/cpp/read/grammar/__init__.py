"""A tolerant recursive descent over tokens, with one module for each part of the grammar.

A `read_` function takes the parser `p`, the index `i` of its first token, and often the index `end`
at which it must stop. It records what it finds, and returns the index after its last token. One
that reads an expression or a type returns the node first. None of them rejects its input.

The grammar is recursive, so these modules import each other, always as whole modules.

They know no other file.
"""
