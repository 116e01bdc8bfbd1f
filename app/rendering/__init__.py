"""Plain values as HTML.

It knows no HTTP and asks no query.
"""
