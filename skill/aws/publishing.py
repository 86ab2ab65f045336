"""Uploads a store to S3.

Files are keyed by their hash and never change. The manifest goes last, under the fingerprint of
its models, so a function sees a whole store that its own models made, or none.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from boto3.exceptions import S3UploadFailedError
from tqdm import tqdm

from skill.aws.clients import AWS_ERRORS, client
from skill.errors import InputError, StoreError
from skill.store.manifest import MANIFEST, current_models, digest
from skill.store.sources import Folder
from skill.store.store import LatestStore
from skill.store.writing import damaged_files, writing


@dataclass(frozen=True)
class Address:
    """Where in S3 a store is published."""

    bucket: str
    prefix: str

    @classmethod
    def parse(cls, address: str) -> Self:
        """Read `s3://BUCKET/PREFIX`."""
        bucket, _, prefix = address.removeprefix("s3://").partition("/")
        if not (address.startswith("s3://") and bucket):
            raise InputError(f"{address!r} is not an address such as s3://BUCKET/PREFIX")
        return cls(bucket, f"{prefix.strip('/')}/".lstrip("/"))

    def __str__(self) -> str:
        return f"s3://{self.bucket}/{self.prefix}"

    @property
    def manifest_key(self) -> str:
        """The key of the manifest for the installed models."""
        return f"{self.prefix}models-{digest(current_models())}/{MANIFEST}"

    def file_key(self, checksum: str) -> str:
        """Give the key of a file."""
        return f"{self.prefix}files/{checksum}"


def publish(folder: Path, destination: str, *, progress: bool = False) -> int:
    """Publish a store, and return the number of files that S3 lacked."""
    address, store = Address.parse(destination), LatestStore(Folder(folder))
    store.get()
    with writing(folder):  # so that no build removes a file under us
        manifest = store.get().manifest
        if damaged := damaged_files(folder, manifest):
            raise StoreError(
                f"the store at {folder} is damaged: {damaged[0]} is missing or changed"
            )
        try:
            s3 = client("s3", patient=True)
            pages = s3.get_paginator("list_objects_v2").paginate(
                Bucket=address.bucket, Prefix=address.file_key("")
            )
            there = {item["Key"] for page in pages for item in page.get("Contents", ())}
            names = {address.file_key(mark): name for name, (_, mark) in manifest.files.items()}
            missing = sorted(names.keys() - there)
            for key in tqdm(missing, "uploading", disable=not progress, delay=1):
                s3.upload_file(str(folder / names[key]), address.bucket, key)
            s3.put_object(Bucket=address.bucket, Key=address.manifest_key, Body=manifest.to_json())
        except (*AWS_ERRORS, S3UploadFailedError) as error:
            raise StoreError(f"cannot publish to {address}: {error}") from error
    return len(missing)
