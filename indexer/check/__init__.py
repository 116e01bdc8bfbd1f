"""`llxr check`: verifying files with no index. It knows no store."""
