"""A tolerant parser: any text in, targets and declarations out. It knows no other file.

It is a recursive descent over tokens. Brackets are paired first, so what it misreads ends at the
closing bracket. All `#if` branches are read, but `#if 0`, and a branch after one with unbalanced
brackets, declare nothing. A name in capitals is taken for a macro where a declaration has no room
for it. No text is too malformed, so an exception here is a fault in LLXR.
"""
