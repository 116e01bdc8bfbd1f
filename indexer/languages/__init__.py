"""A folder for each language, with all that is known of it: text in, records and facts out.

Source text is parsed here and nowhere else. No language knows the store or the registry, and only
`cpp.compiled` a file on disk.
"""
