"""The index of one pasted text, or of the log of optimizing it, made in child processes.

It knows nothing of where pastes are kept.
"""
