"""Search by shape against a program on LLVM's own parser and PatternMatch."""
