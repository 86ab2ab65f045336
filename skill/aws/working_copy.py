"""Lets a build change a store that lives in S3."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from skill.aws.address import Address
from skill.aws.publishing import publish
from skill.aws.transfers import objects, using_s3
from skill.store.digests import digest
from skill.store.embedded.manifest import MANIFEST, Manifest
from skill.store.embedded.storage import FolderStorage


def _download(s3: Any, address: Address, key: str, storage: FolderStorage) -> None:
    text = s3.get_object(Bucket=address.bucket, Key=key)["Body"].read()
    manifest = Manifest.from_json(text, address)
    for name, (_, sha256) in manifest.files.items():
        s3.download_file(address.bucket, address.file_key(sha256), str(storage.folder / name))
    (storage.folder / MANIFEST).write_bytes(text)


@contextmanager
def working_copy(place: str, *, progress: bool) -> Iterator[FolderStorage]:
    """Download the newest version, then publish the block's changes unless another build has."""
    address = Address.parse(place)
    folder = user_cache_path("shelftalk") / f"s3-{digest(str(address))}"
    with FileLock(folder.with_suffix(".lock")):
        shutil.rmtree(folder, ignore_errors=True)  # a stopped build's readings are kept elsewhere
        folder.mkdir(0o700)
        storage = FolderStorage(folder, name=str(address))
        with using_s3(f"read the store at {address}") as s3:
            found = {o["Key"]: o for o in objects(s3, address.bucket, address.manifests_prefix)}
            ours = found.get(address.manifest_key)
            if newest := sorted(found, key=lambda k: (found[k]["LastModified"], found[k] is ours)):
                _download(s3, address, newest[-1], storage)
        yield storage
        only_if = {"IfMatch": ours["ETag"]} if ours else {"IfNoneMatch": "*"}
        publish(storage, place, progress=progress, only_if=only_if)
        shutil.rmtree(folder)
