"""C, C++ and Objective-C, read without a build.

`analysis` reads one file with `read` and `macros`, `link` resolves its names across files,
`compiled` asks libclang instead, and `idioms` finds what LLVM's own sources say. None knows IR's
reader or the store.
"""
