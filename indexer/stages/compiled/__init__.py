"""Puts libclang's answers in the place of the inferred ones, where there is a build.

It joins `languages.cpp.compiled` to the index, which that must not know.
"""
