"""What is served: the open indexes, their projects and pastes, and their decoded files.

It answers no question itself.
"""
