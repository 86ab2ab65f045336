"""Moves single files to and from S3."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from boto3.exceptions import Boto3Error

from skill.aws.address import Address
from skill.aws.clients import AWS_ERRORS, client
from skill.errors import StoreError


@contextmanager
def using_s3(purpose: str) -> Iterator[Any]:
    """Give a client that waits, and report its failure as one to do `purpose`."""
    try:
        yield client("s3", patient=True)
    except (*AWS_ERRORS, Boto3Error) as error:
        raise StoreError(f"cannot {purpose}: {error}") from error


def objects(s3: Any, bucket: str, prefix: str) -> Iterator[dict[str, Any]]:
    """List the objects whose keys start with a prefix."""
    pages = s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
    return (item for page in pages for item in page.get("Contents", ()))


def _bucket_and_key(address: str) -> tuple[str, str]:
    parsed = Address.parse(address)
    return parsed.bucket, parsed.prefix.rstrip("/")


def exists(address: str) -> bool:
    """Tell whether a file is in S3."""
    bucket, key = _bucket_and_key(address)
    with using_s3(f"look for {address}") as s3:
        return any(item["Key"] == key for item in objects(s3, bucket, key))


@contextmanager
def downloaded(address: str) -> Iterator[Path]:
    """Give a temporary copy of a file, under its own name."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, Path(address).name)
        with using_s3(f"read {address}") as s3:
            s3.download_file(*_bucket_and_key(address), str(path))
        yield path


def upload(path: Path, address: str) -> None:
    """Put a file in S3."""
    with using_s3(f"write {address}") as s3:
        s3.upload_file(str(path), *_bucket_and_key(address))
