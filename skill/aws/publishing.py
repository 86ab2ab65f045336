"""Uploads a store to S3. The manifest goes last, so nobody sees half a store."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from tqdm import tqdm

from skill.aws.address import Address
from skill.aws.transfers import objects, using_s3
from skill.indexing.editing import copy_store
from skill.store.embedded.storage import FolderStorage
from skill.store.embedded.writing import check_files, locked
from skill.store.interface import Storage


def publish(
    storage: Storage, destination: str, *, progress: bool = False, only_if: Mapping[str, str] = {}
) -> int:
    """Publish a store, and count the files that S3 lacked. `only_if` holds S3's conditions."""
    address, store = Address.parse(destination), storage.get()
    if not isinstance(storage, FolderStorage):
        with tempfile.TemporaryDirectory() as scratch:
            copy_store(store, store.records(), copy := FolderStorage(Path(scratch)))
            return publish(copy, destination, progress=progress)
    with locked(storage.folder), using_s3(f"publish to {address}") as s3:
        manifest = storage.get().manifest  # under the lock, so that no build removes a file
        check_files(storage.folder, manifest)
        there = {item["Key"] for item in objects(s3, address.bucket, address.file_key(""))}
        names = {address.file_key(sha256): name for name, (_, sha256) in manifest.files.items()}
        missing = sorted(names.keys() - there)
        for key in tqdm(missing, "uploading", disable=not progress, delay=1):
            s3.upload_file(str(storage.folder / names[key]), address.bucket, key)
        s3.put_object(
            Bucket=address.bucket, Key=address.manifest_key, Body=manifest.to_json(), **only_if
        )
    return len(missing)
