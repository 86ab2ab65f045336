"""Chooses the engine for a store's address."""

import os
import re
from pathlib import Path

from skill.errors import InputError, MissingExtraError
from skill.store.embedded.storage import FolderStorage
from skill.store.interface import Storage

Location = str | os.PathLike[str]
"""A folder, or a database's address."""
# Another kind of address, which may hold a password. A Path keeps only one of the two slashes.
_NO_FOLDER = re.compile(r"[a-z][\w+:]+:/|.*\b(?:password|dbname)=")


def is_database(place: Location) -> bool:
    """Tell a database's address from a folder."""
    return os.fspath(place).lower().startswith(("postgresql:/", "postgres:/"))


def storage_at(place: Location) -> Storage:
    """Open the storage at a location, which need not hold a store yet."""
    if is_database(place):
        try:
            from skill.store.postgres.storage import DatabaseStorage
        except ImportError as error:
            raise MissingExtraError("postgres") from error
        return DatabaseStorage.at(os.fspath(place))
    if _NO_FOLDER.match(os.fspath(place)):
        raise InputError("the store must be a folder, or an address that starts postgresql://")
    return FolderStorage(Path(place))
