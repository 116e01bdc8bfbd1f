"""HTTP: parameters in, a query, a response out.

It asks only the facade, and knows no store and no language.
"""
