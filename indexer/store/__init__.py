"""The format of an index. The store knows no language, and nothing else knows SQL.

An index is a chain of *layers*: SQLite files that never change once they have their names. Each
holds one *batch* of work, or several that were folded together. Where no indexer runs, the chain is
one file. From the bottom up:

- `layer`, `chain`, `folding`, `holding` and `working_files` are the files on disk.
- `parts`, `ledger`, `lookups`, `snapshot`, `batch` and `tidying` say which record holds what.
- `text`, `analyses`, `sites`, `uses`, `names`, `shapes` and `link_state` each store one subject.
- `chores` are the parts of writing that other processes can do.
- `open` gives an `Index`, which has those readers as members.
"""
