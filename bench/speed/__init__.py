"""LLXR's time and memory beside its peers', on any tree. Linux only."""
