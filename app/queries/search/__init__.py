"""Finds what a query matches, and ranks, counts and suggests.

It knows no particular language, and leaves the text of a query to `app.query_language`.
"""
