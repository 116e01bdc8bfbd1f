"""What is on disk: which files of a tree belong in its index. It knows no store and no language."""
