"""LLVM's own verdict on IR, placed on source lines."""
