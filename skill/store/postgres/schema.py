"""Makes the tables, and brings older ones up to date."""

from pathlib import Path

from skill.errors import StoreError
from skill.store.postgres.connections import Connection, execute

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
"""The schema's version is the number of these that it has had."""


def check_version(version: int, place: object) -> None:
    """Refuse a schema that this release cannot read."""
    if version > len(MIGRATIONS):
        raise StoreError(f"the store at {place} has schema {version}; upgrade Shelftalk")
    if version < len(MIGRATIONS):
        raise StoreError(f"the store at {place} has schema {version}; run `shelftalk build` on it")


def migrate(connection: Connection, place: object) -> None:
    """Apply the migrations that the database lacks, all or none."""
    with connection.transaction():
        ((schema, table),) = execute(
            connection, "SELECT to_regnamespace('shelftalk'), to_regclass('shelftalk.store')"
        )
        if schema is None:
            execute(connection, "CREATE SCHEMA shelftalk")
        version = execute(connection, "SELECT version FROM store")[0][0] if table else 0
        for path in MIGRATIONS[version:]:
            connection.execute(path.read_bytes())
            version += 1
            execute(connection, "UPDATE store SET version = ?", version)
        check_version(version, place)
