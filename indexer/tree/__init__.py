"""What is on disk: walking, decoding, unpacking and git.

It knows no language and no index.
"""
