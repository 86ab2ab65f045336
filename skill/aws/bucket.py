"""Reads a published store from S3, a part at a time, and never a version that is long outdated."""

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
from skill.aws.downloads import download
from skill.background import in_background
from skill.errors import StoreError
from skill.store.digests import digest
from skill.store.embedded.manifest import Manifest

T = TypeVar("T")
_LOG = logging.getLogger("shelftalk")
_WAIT_FOR_UPDATE = 0.5  # seconds; the version in hand will do meanwhile


class Bucket:
    """A source whose files are downloaded as needed, checked, and kept within a disk budget."""

    def __init__(
        self,
        address: str,
        *,
        disk_bytes: int = 400 << 20,
        refresh_seconds: float = 60,
        stale_seconds: float = 900,
    ) -> None:
        self._address = Address.parse(address)
        self._disk_bytes, self._refresh_seconds = disk_bytes, refresh_seconds
        self._folder = tempfile.TemporaryDirectory(prefix="shelftalk-")
        self._lock = threading.Lock()
        self._manifest: Manifest | None = None
        self._update: Future[None] | None = None
        self._checked = self._confirmed = 0.0  # when S3 was last asked, and last had `_manifest`
        self._stale_seconds = stale_seconds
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
        asked, s3 = time.time(), client("s3")
        try:
            found = s3.get_object(Bucket=self._address.bucket, Key=self._address.manifest_key)
        except s3.exceptions.NoSuchKey:
            raise StoreError(
                f"no store is published at {self} for this release; run `shelftalk publish`"
            ) from None
        manifest = Manifest.from_json(found["Body"].read(), self)
        if manifest != self._manifest:
            self._start(manifest, manifest.catalog).result()
            self._manifest = manifest
        self._confirmed = asked

    def _updating(self) -> Future[None]:
        """Give the update that is under way, or start one."""
        if self._update is None or self._update.done():
            self._update, self._checked = in_background(self._read_manifest), time.time()
        return self._update

    def manifest(self) -> Manifest:
        """Give the newest version whose products have arrived, looking again now and then."""
        now = time.time()
        # An update that was frozen with the function is itself outdated, and needs a second.
        while self._manifest is None or self._confirmed < now - self._stale_seconds:
            self._await(self._updating())
        is_under_way = self._update and not self._update.done()
        if is_under_way or now - self._checked >= self._refresh_seconds:
            # Lambda runs only during requests, so each gives the download a little time.
            done, _ = wait([self._updating()], _WAIT_FOR_UPDATE)
            for error in filter(None, (update.exception() for update in done)):
                _LOG.warning("The store was not updated: %s", error)
        return self._manifest

    def _download(self, folder: Path, files: dict[str, tuple[int, str]]) -> Path:
        folder.mkdir(exist_ok=True)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: download(self._address, folder / n, *files[n]), files))
        return folder

    def _make_room(self, size: int, keep: str) -> None:
        for key, (arrival, _) in list(self._downloads.items()):
            over = sum(used for _, used in self._downloads.values()) + size > self._disk_bytes
            if arrival.done() and over and not key.startswith(keep):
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
            arrival = self._downloads.get(key, (None, 0))[0]
            if arrival is None:
                self._make_room(size, keep=manifest.catalog)
            if arrival is None or (arrival.done() and arrival.exception()):
                folder = Path(self._folder.name, key)
                arrival = in_background(lambda: self._download(folder, files))
            self._downloads.pop(key, None)
            self._downloads[key] = arrival, size
        return arrival

    def fetch(self, manifest: Manifest, part: str) -> Path:
        """Download a part, unless it is here."""
        return self._await(self._start(manifest, part))

    def holds(self, part: str) -> bool:
        """Tell whether a part has not had to make room for another."""
        with self._lock:
            return any(key.startswith(part) for key in self._downloads)
