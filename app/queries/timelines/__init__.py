"""Pass logs, and the differences between modules of IR.

It knows IR, but not how that is written: `indexer.languages.output` reads it.
"""
