"""Replaces a store's contents, all at once or not at all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from skill.errors import DamagedStoreError, StoreError
from skill.store.embedded.manifest import MANIFEST, Manifest, checksum
from skill.store.embedded.parts import move_into_place
from skill.store.entries import Settings
from skill.store.marks import current_models

_PART_FILE = re.compile(r"[0-9a-f]{20}\.(sqlite|draft|\w+\.npy)")
_OTHER_FILE = re.compile(r"store\.(json|draft|lock)|(corrections|inbox)\.sqlite(-\w+)?|\.DS_Store")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Hold a store's folder for one build at a time, unless it holds anything else."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in sorted(folder.iterdir()):
            if not (_PART_FILE.fullmatch(path.name) or _OTHER_FILE.fullmatch(path.name)):
                raise StoreError(f"{folder} is not a store: it holds {path.name}; use a new folder")
        with FileLock(folder / "store.lock"):
            yield
    except OSError as error:
        raise StoreError(f"cannot write the store at {folder}: {error.strerror}") from error


def check_files(folder: Path, manifest: Manifest) -> None:
    """Check that every file is as it was written."""
    for name, (_, mark) in manifest.files.items():
        if not (folder / name).exists() or checksum(folder / name) != mark:
            raise DamagedStoreError(folder, f"{name} is missing or changed")


def commit(
    folder: Path, catalog: str, categories: dict[str, str], settings: Settings, old: Manifest | None
) -> None:
    """Make the written parts the store. The last version's files stay, for requests under way."""
    parts = {catalog, *categories.values()}
    known = old.files if old else {}
    files = {
        path.name: known.get(path.name) or (path.stat().st_size, checksum(path))
        for path in sorted(folder.iterdir())
        if path.name.partition(".")[0] in parts and ".draft" not in path.name
    }
    manifest = Manifest(current_models(), catalog, categories, files, settings)
    draft = folder / "store.draft"
    draft.write_text(manifest.to_json(), encoding="utf-8")
    move_into_place(draft, folder / MANIFEST)
    for path in folder.iterdir():
        if _PART_FILE.fullmatch(path.name) and path.name not in files and path.name not in known:
            path.unlink()
