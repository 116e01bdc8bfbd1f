"""`llxr mcp` and `/mcp`: the facade's answers as tools for coding agents.

It asks only the facade, and knows no store and no language.
"""
