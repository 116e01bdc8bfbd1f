"""`llxr lsp`: the facade's answers in the Language Server Protocol.

It asks only the facade, and knows no store and no language.
"""
