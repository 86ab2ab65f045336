"""`store.json`: names the files that make up a store. Replacing it replaces the store."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from skill.domain import Settings
from skill.errors import DamagedStoreError, StoreError
from skill.store.interface import Head
from skill.store.overlay import Overlay

MANIFEST = "store.json"
MANIFEST_COPY = "store.copy.json"
"""The manifest holds the settings and the corrections, so a folder keeps it twice."""
FORMAT_VERSION = 2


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
    overlay: Overlay = field(default_factory=Overlay)
    totals: dict[str, int] = field(default_factory=dict)
    format: int = FORMAT_VERSION

    @property
    def head(self) -> Head:
        """What it holds of the shop as a whole."""
        return Head(self.settings, self.overlay, self.totals)

    def to_json(self) -> bytes:
        """Serialise."""
        return msgspec.json.encode(self)

    @classmethod
    def from_json(cls, text: bytes, place: object) -> "Manifest":
        """Parse the manifest of the store at `place`."""
        try:
            fields = json.loads(text)
            if (version := fields["format"]) > FORMAT_VERSION:
                raise StoreError(f"the store at {place} has format {version}; upgrade Shelftalk")
            manifest = msgspec.convert(fields, Manifest)
            if any(Path(name).name != name for name in manifest.files):
                raise ValueError("a file lies outside the store")
        except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
            raise DamagedStoreError(place, f"{MANIFEST} is unreadable") from error
        return manifest

    def files_of(self, part: str) -> list[str]:
        """List a part's files."""
        return [name for name in self.files if name.startswith(part)]
