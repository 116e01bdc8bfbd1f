"""The judges: LLVM in a child process, reading its messages, and placing them in the text.

It knows no store.
"""
