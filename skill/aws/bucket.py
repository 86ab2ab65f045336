"""Reads a published store from S3, a part at a time."""

import hashlib
import logging
import shutil
import tempfile
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from skill.aws.address import Address
from skill.aws.clients import AWS_ERRORS, client
from skill.background import in_background
from skill.errors import DamagedStoreError, StoreError
from skill.store.embedded.manifest import Manifest
from skill.store.marks import digest

T = TypeVar("T")
_LOG = logging.getLogger("shelftalk")
_WAIT_FOR_UPDATE = 0.5  # seconds; the version in hand will do meanwhile


class Bucket:
    """A source whose files are downloaded as needed, checked, and kept within a disk budget."""

    def __init__(
        self, address: str, *, disk_bytes: int = 400 << 20, refresh_seconds: float = 60
    ) -> None:
        self._address = Address.parse(address)
        self._disk_bytes, self._refresh_seconds = disk_bytes, refresh_seconds
        self._folder = tempfile.TemporaryDirectory(prefix="shelftalk-")
        self._lock = threading.Lock()
        self._manifest: Manifest | None = None
        self._update: Future[None] | None = None
        self._checked = 0.0
        self._downloads: dict[str, tuple[Future[Path], int]] = {}  # least recently wanted first
        self._deadline = float("inf")

    def __str__(self) -> str:
        return str(self._address)

    def allow(self, seconds: float) -> None:
        """Limit how long the coming request waits for S3 in all. Downloads go on after that."""
        self._deadline = time.monotonic() + seconds

    def _await(self, future: Future[T]) -> T:
        try:
            return future.result(min(max(0.0, self._deadline - time.monotonic()), 600))
        except TimeoutError:
            raise StoreError(f"the store at {self} is slow to arrive") from None
        except (*AWS_ERRORS, OSError) as error:
            raise StoreError(f"the store at {self} cannot be read: {error}") from error

    def _read_manifest(self) -> None:
        found = client("s3").get_object(Bucket=self._address.bucket, Key=self._address.manifest_key)
        manifest = Manifest.from_json(found["Body"].read(), self)
        if manifest != self._manifest:
            self._start(manifest, manifest.catalog).result()
            self._manifest = manifest

    def manifest(self) -> Manifest:
        """Give the newest version whose products have arrived, looking again now and then."""
        update = self._update
        if update and update.done():
            if error := update.exception():
                _LOG.warning("The store was not updated: %s", error)
            update = None
        if update is None and (
            self._manifest is None or time.time() - self._checked >= self._refresh_seconds
        ):
            update, self._checked = in_background(self._read_manifest), time.time()
            wait([update], _WAIT_FOR_UPDATE)
        self._update = update
        if self._manifest is None and update:
            self._await(update)
        assert self._manifest is not None  # noqa: S101
        return self._manifest

    def _download_file(self, path: Path, mark: str) -> None:
        body = client("s3").get_object(
            Bucket=self._address.bucket, Key=self._address.file_key(mark)
        )["Body"]
        seen = hashlib.sha256()
        with path.open("wb") as file:
            for chunk in body.iter_chunks(1 << 20):
                seen.update(chunk)
                file.write(chunk)
        if seen.hexdigest() != mark:
            raise DamagedStoreError(self, f"{path.name} fails its checksum")

    def _download(self, folder: Path, marks: dict[str, str]) -> Path:
        folder.mkdir(exist_ok=True)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda name: self._download_file(folder / name, marks[name]), marks))
        return folder

    def _make_room(self, size: int, keep: str) -> None:
        for key, (download, _) in list(self._downloads.items()):
            over = sum(used for _, used in self._downloads.values()) + size > self._disk_bytes
            if download.done() and (download.exception() or (over and not key.startswith(keep))):
                del self._downloads[key]
                shutil.rmtree(Path(self._folder.name, key), ignore_errors=True)
        if sum(used for _, used in self._downloads.values()) + size > self._disk_bytes:
            raise StoreError(
                f"a part of the store at {self} does not fit in {self._disk_bytes >> 20} MB"
            )

    def _start(self, manifest: Manifest, part: str) -> Future[Path]:
        files = {name: manifest.files[name] for name in manifest.files_of(part)}
        key, size = f"{part}-{digest(files)}", sum(size for size, _ in files.values())
        with self._lock:
            download = self._downloads.get(key, (None, 0))[0]
            if download is None or (download.done() and download.exception()):
                self._make_room(size, keep=manifest.catalog)
                marks = {name: mark for name, (_, mark) in files.items()}
                download = in_background(
                    lambda: self._download(Path(self._folder.name, key), marks)
                )
            self._downloads.pop(key, None)
            self._downloads[key] = download, size
        return download

    def fetch(self, manifest: Manifest, part: str) -> Path:
        """Download a part, unless it is here."""
        return self._await(self._start(manifest, part))

    def holds(self, part: str) -> bool:
        """Tell whether a part has not had to make room for another."""
        with self._lock:
            return any(key.startswith(part) for key in self._downloads)
