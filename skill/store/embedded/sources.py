"""Where a store's files come from."""

from pathlib import Path
from typing import Protocol

from skill.errors import DamagedStoreError, MissingStoreError, StoreError
from skill.store.embedded.manifest import MANIFEST, MANIFEST_COPY, Manifest


class Source(Protocol):
    """A folder, or a copy of a store that is published elsewhere."""

    def manifest(self) -> Manifest:
        """Give the latest manifest: the same object, for as long as it has not changed."""

    def fetch(self, manifest: Manifest, part: str) -> Path:
        """Give a local folder that holds a part's files, whole."""

    def holds(self, part: str) -> bool:
        """Tell whether a fetched part is still on disk."""


class Folder:
    """A store on local disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest_path = path / MANIFEST
        self._read: tuple[tuple[int, ...], Manifest] | None = None

    def __str__(self) -> str:
        return str(self.path)

    def manifest(self) -> Manifest:
        """Read the manifest again if a build has replaced it."""
        try:
            status = self._manifest_path.stat()
            version = (status.st_ino, status.st_mtime_ns, status.st_size)
            if self._read is None or self._read[0] != version:
                self._read = version, Manifest.from_json(self._manifest_path.read_bytes(), self)
        except (FileNotFoundError, NotADirectoryError) as error:
            if (self.path / MANIFEST_COPY).exists():
                fault = f"{MANIFEST} is missing; run `shelftalk build` on it, with no files"
                raise DamagedStoreError(self, fault) from error
            raise MissingStoreError(self) from error
        except OSError as error:
            raise StoreError(f"the store at {self} cannot be read: {error.strerror}") from error
        return self._read[1]

    def fetch(self, manifest: Manifest, part: str) -> Path:
        """Check that no file is missing or cut short."""
        for name in manifest.files_of(part):
            path = self.path / name
            if not path.exists() or path.stat().st_size != manifest.files[name][0]:
                raise DamagedStoreError(self, f"{name} is missing or cut short")
        return self.path

    def holds(self, part: str) -> bool:  # noqa: ARG002
        """Say yes, as a folder never gives a part up."""
        return True
