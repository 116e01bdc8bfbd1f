"""What each command of `llxr` does. They are imported on use, so that each starts quickly."""
