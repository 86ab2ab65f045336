"""`store.json`: names the files that make up a store. Replacing it replaces the store."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from skill.errors import DamagedStoreError, StoreError
from skill.store.entries import Settings

MANIFEST = "store.json"
FORMAT_VERSION = 1


def checksum(path: Path) -> str:
    """Hash a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Manifest:
    """A part is a set of files whose names start with its digest. Parts never change."""

    models: dict[str, str]
    catalog: str
    """The part that lists and finds products."""
    categories: dict[str, str]
    """The part of each category."""
    files: dict[str, tuple[int, str]]
    """Each file's size and SHA-256."""
    settings: Settings

    def to_json(self) -> str:
        """Serialise, with the format version."""
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)}, indent=1, sort_keys=True)

    @classmethod
    def from_json(cls, text: bytes, place: object) -> Self:
        """Parse the manifest of the store at `place`."""
        try:
            fields = json.loads(text)
            if (version := fields["format"]) != FORMAT_VERSION:
                raise StoreError(f"the store at {place} has format {version}; upgrade Shelftalk")
            files = {name: (size, mark) for name, (size, mark) in fields["files"].items()}
            if any(Path(name).name != name for name in files):
                raise ValueError("a file lies outside the store")
            return cls(
                dict(fields["models"]),
                str(fields["catalog"]),
                dict(fields["categories"]),
                files,
                Settings(**fields["settings"]),
            )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise DamagedStoreError(place, f"{MANIFEST} is unreadable") from error

    def files_of(self, part: str) -> list[str]:
        """List a part's files."""
        return [name for name in self.files if name.startswith(part)]
