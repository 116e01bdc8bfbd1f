"""Alembic's entry point. `indexer.store.versions` hands it an open connection."""

from alembic import context

from indexer.store.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
with context.begin_transaction():
    context.run_migrations()
