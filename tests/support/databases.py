"""SQLite databases for tests: migrated once and copied, and never waiting for the disk."""

import sqlite3
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Engine, event

from knowledge.storage.database import open_database


def sqlite_in(folder):
    """The URL of the folder's knownfix.db. One that is missing starts empty, on the newest schema."""
    file = folder / "knownfix.db"
    if not file.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_bytes(_migrated())
    return f"sqlite:///{file}"


@cache
def _migrated():
    with TemporaryDirectory() as folder:
        file = Path(folder, "knownfix.db")
        open_database(f"sqlite:///{file}").dispose()
        return file.read_bytes()


class _CompiledStatements(dict):
    """SQLAlchemy's cache, whose keys start with an engine's own dialect. Here any of that name will do."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


_COMPILED = _CompiledStatements()


@event.listens_for(Engine, "engine_connect")
def _share_compiled_statements(connection):
    connection.execution_options(compiled_cache=_COMPILED)


@event.listens_for(Engine, "connect")
def _skip_fsync(connection, _):
    """It guards against a power cut alone. PostgreSQL is started without it too."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous=OFF")
