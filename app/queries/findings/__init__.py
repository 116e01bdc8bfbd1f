"""What the verifier has found, as lists and by cause. It never runs LLVM.

It knows no particular language.
"""
