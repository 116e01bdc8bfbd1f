"""A folder for each language, with all that is known of it: text in, records and facts out.

Source text is parsed here and nowhere else. No language knows a file on disk, the store or the
registry.
"""
