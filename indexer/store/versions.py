"""Brings a copy of an index of an older format up to date."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from indexer.data import data_folder
from indexer.store.layer import connect_to_draft


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(data_folder("migrations")).replace("%", "%%"))
    return config


def migrate(path: Path, progress: Callable[[float], None] = lambda share: None) -> None:
    """Raises the errors of `sqlite3`, as the rest of the store does."""
    config = alembic_config()
    config.attributes["progress"] = progress
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
    try:
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            for pragma in ("journal_mode = OFF", "synchronous = OFF", "secure_delete = OFF"):
                connection.exec_driver_sql(f"PRAGMA {pragma}")  # The file is a copy.
            command.upgrade(config, "head")
    except DBAPIError as error:
        raise error.orig or error from None
    with closing(connect_to_draft(path.absolute().as_uri(), path.stat().st_size)) as draft:
        draft.execute("VACUUM")
