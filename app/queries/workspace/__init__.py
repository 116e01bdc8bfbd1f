"""What is served: the open indexes, their projects and pastes, and their decoded files.

It answers only for the projects as wholes, and knows no particular language.
"""
