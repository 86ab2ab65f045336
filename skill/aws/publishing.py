"""Uploads a store to S3. The manifest goes last, so nobody sees half a store."""

from pathlib import Path

from boto3.exceptions import S3UploadFailedError
from tqdm import tqdm

from skill.aws.address import Address
from skill.aws.clients import AWS_ERRORS, client
from skill.errors import StoreError
from skill.store.sources import Folder
from skill.store.store import LatestStore
from skill.store.writing import check_files, writing


def publish(folder: Path, destination: str, *, progress: bool = False) -> int:
    """Publish a store, and return the number of files that S3 lacked."""
    address, store = Address.parse(destination), LatestStore(Folder(folder))
    store.get()
    with writing(folder):  # so that no build removes a file under us
        manifest = store.get().manifest
        check_files(folder, manifest)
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
