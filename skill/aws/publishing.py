"""Uploads a store to S3. The manifest goes last, so nobody sees half a store."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from tqdm import tqdm

from skill.aws.address import Address
from skill.aws.transfers import objects, using_s3
from skill.indexing.editing import copy_store
from skill.store.embedded.home import FolderHome
from skill.store.embedded.writing import check_files, writing
from skill.store.interface import Home


def publish(
    home: Home, destination: str, *, progress: bool = False, only_if: Mapping[str, str] = {}
) -> int:
    """Publish a store, and count the files that S3 lacked. `only_if` holds S3's conditions."""
    address, store = Address.parse(destination), home.get()
    if not isinstance(home, FolderHome):
        with tempfile.TemporaryDirectory() as scratch:
            copy_store(store, store.records(), home.corrections, Path(scratch))
            return publish(FolderHome(Path(scratch)), destination, progress=progress)
    with writing(home.folder), using_s3(f"publish to {address}") as s3:
        manifest = home.get().manifest  # under the lock, so that no build removes a file
        check_files(home.folder, manifest)
        there = {item["Key"] for item in objects(s3, address.bucket, address.file_key(""))}
        names = {address.file_key(mark): name for name, (_, mark) in manifest.files.items()}
        missing = sorted(names.keys() - there)
        for key in tqdm(missing, "uploading", disable=not progress, delay=1):
            s3.upload_file(str(home.folder / names[key]), address.bucket, key)
        s3.put_object(
            Bucket=address.bucket, Key=address.manifest_key, Body=manifest.to_json(), **only_if
        )
    return len(missing)
