"""The errors a user can cause or mend. Each message is one line that names the cause."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


class ShelftalkError(Exception):
    """The base of every error that Shelftalk raises on purpose."""


class InputError(ShelftalkError):
    """A file, row, question or option that cannot be used."""


class UnknownProductError(InputError):
    """A product id that the store does not hold."""

    def __init__(self, product: str) -> None:
        super().__init__(f"unknown product {product[:80]!r}")


class StoreError(ShelftalkError):
    """A store that is missing or unusable."""


class StaleStoreError(StoreError):
    """A store whose vectors were made by other models."""

    def __init__(self, place: object) -> None:
        super().__init__(
            f"the store at {place} was indexed by other models; "
            "run `shelftalk build` on it, with no files, to index it again"
        )


class MissingStoreError(StoreError):
    """A place where no store has been built."""

    def __init__(self, place: object) -> None:
        super().__init__(f"no store at {place}; make one with `shelftalk build`")


class MissingExtraError(InputError):
    """An optional engine whose libraries are not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(f"this needs the {extra} extra: in the checkout, pip install '.[{extra}]'")


class DamagedStoreError(StoreError):
    """A store whose files are not as they were written."""

    def __init__(self, place: object, fault: object) -> None:
        super().__init__(f"the store at {place} is damaged: {fault}")


@contextmanager
def disk_errors(place: object) -> Iterator[None]:
    """Report a full or read-only disk, whether the system or SQLite met it."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"cannot write {place}: {cause}") from error
