"""A journal in DynamoDB, whose notes expire."""

import secrets
from typing import Any

from skill.aws.clients import AWS_ERRORS, client
from skill.background import in_background
from skill.errors import StoreError
from skill.store.journal import KEPT_DAYS, Note, oldest_kept

_WAIT_SECONDS = 1.0
_TEXTS = ("kind", "product", "question", "reply", "evidence")


class TableJournal:
    """Keeps notes in a table whose key is `id` and whose time to live is `expires`."""

    def __init__(self, table: str) -> None:
        self._table = table

    def add(self, note: Note) -> None:
        """Keep a note, or give up in time for the shopper's reply."""
        item = {
            "id": {"S": secrets.token_hex(16)},  # unlike `random`, not shared by SnapStart copies
            **{name: {"S": getattr(note, name)} for name in _TEXTS},
            "time": {"N": str(note.time)},
            "expires": {"N": str(note.time + KEPT_DAYS * 86_400)},
        }
        put = in_background(lambda: client("dynamodb").put_item(TableName=self._table, Item=item))
        try:
            put.result(_WAIT_SECONDS)
        except (*AWS_ERRORS, TimeoutError) as error:
            raise StoreError(
                f"cannot write to table {self._table}: {type(error).__name__}"
            ) from error

    def count(self, source: str) -> None:
        """Leave counting to the CloudWatch metrics, which cost the shopper no wait."""

    def notes(self) -> list[Note]:
        """List the notes. DynamoDB may hold expired ones for some days."""
        try:
            pages = (
                client("dynamodb", patient=True)
                .get_paginator("scan")
                .paginate(TableName=self._table)
            )
            items: list[Any] = [item for page in pages for item in page["Items"]]
        except AWS_ERRORS as error:
            raise StoreError(f"cannot read table {self._table}: {error}") from error
        notes = (
            Note(time=int(i["time"]["N"]), **{name: i[name]["S"] for name in _TEXTS if name in i})
            for i in items
        )
        return [note for note in notes if note.time >= oldest_kept()]

    def counts(self) -> dict[str, int]:
        """Give nothing: see `count`."""
        return {}
