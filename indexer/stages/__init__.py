"""Brings an index up to date with its tree. It knows languages only through the registry.

The index records, for each file, which steps are done and at which version. A run marks what has
changed, and then does whatever is missing, the most useful first. So a first index, an update, a
run after a kill, a new LLXR and another judge are all one operation.

- `text`, `symbols`, `shapes` and `findings` are a stage each: the work on one file, in a worker.
  `patterns` is the last step of the symbols.
- `plan`, `selection`, `changes`, `same_tree` and `kept_options` say what a run is to do.
- `loop`, `passes`, `publishing`, `outdating` and `versions` do what is missing, a batch at a time.
- `helpers` take the store's heavy chores off the one process that writes.
- `pipeline` makes a run, `following` says when the next is due, and `one_text` reads a text alone.
"""
