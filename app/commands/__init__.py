"""What each command of `llxr` does. They are imported on use, so that each starts quickly.

They know no store and no language. One that asks an index asks the facade.
"""
