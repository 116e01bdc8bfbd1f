"""What a symbol or a position is related to, across languages. Each rule works both ways.

`rules` has a record for each rule, and `related` applies them. They run when asked, so they cost
indexing nothing and never go stale. They know particular languages, but not how any is written:
they join what `indexer.languages` reads.
"""
