"""Makes the tables, and brings older ones up to date."""

import json
from pathlib import Path

from skill.errors import StoreError
from skill.store.format_1 import product_from, question_from
from skill.store.packing import pack_product
from skill.store.postgres.connections import Connection, execute, transaction

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
"""The schema's version is the number of these that it has had."""


def check_version(version: int, place: object) -> None:
    """Refuse a schema that this release cannot read."""
    if version > len(MIGRATIONS):
        raise StoreError(f"the store at {place} has schema {version}; upgrade Shelftalk")
    if version < len(MIGRATIONS):
        raise StoreError(f"the store at {place} has schema {version}; run `shelftalk build` on it")


def _upgrade_rows_of_schema_1(connection: Connection) -> None:
    """Rewrite the records. Their readings are left blank, as the next step indexes them again."""
    with connection.cursor("products") as products:
        for number, record in products.execute("SELECT number, record FROM products"):
            statement = "UPDATE products SET record = ? WHERE number = ?"
            execute(connection, statement, pack_product(product_from(record)), number)
    with connection.cursor("questions") as questions:
        for row, *old in questions.execute("SELECT row, product_id, text, answers FROM questions"):
            answers = json.dumps([(text, 0, 0, 0, "", False) for text in question_from(*old).texts])
            execute(connection, "UPDATE questions SET answers = ? WHERE row = ?", answers, row)


def migrate(connection: Connection, place: object) -> None:
    """Apply the migrations that the database lacks, all or none."""
    with transaction(connection):
        ((schema, table),) = execute(
            connection, "SELECT to_regnamespace('shelftalk'), to_regclass('shelftalk.store')"
        )
        if schema is None:
            execute(connection, "CREATE SCHEMA shelftalk")
        version = execute(connection, "SELECT version FROM store")[0][0] if table else 0
        for path in MIGRATIONS[version:]:
            connection.execute(path.read_bytes())
            version += 1
            if version == 2:
                _upgrade_rows_of_schema_1(connection)
            execute(connection, "UPDATE store SET version = ?", version)
        check_version(version, place)
