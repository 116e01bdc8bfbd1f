"""`llxr mcp` and `/mcp`: the facade's answers as tools for coding agents."""
