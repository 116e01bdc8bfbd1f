"""How LLVM's own sources say things: messages, options, tables and lowerings.

Each reads a file's text and records when a query asks, so nothing of it is stored.

They know no other file.
"""
