"""`llxr lsp`: the facade's answers in the Language Server Protocol."""
