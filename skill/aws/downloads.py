"""Downloads a store's file in stretches, as streams break while Lambda is frozen."""

from pathlib import Path

from botocore.exceptions import BotoCoreError

from skill.aws.address import Address
from skill.aws.clients import client
from skill.errors import DamagedStoreError
from skill.store.embedded.manifest import checksum


def download(address: Address, path: Path, size: int, sha256: str) -> None:
    """Go on from whatever is already at `path`, for as long as each try gets further."""
    with path.open("ab") as file:
        while (start := file.tell()) < size:
            where = {"Bucket": address.bucket, "Key": address.file_key(sha256)}
            body = client("s3").get_object(**where, Range=f"bytes={start}-")["Body"]
            try:
                for chunk in body.iter_chunks(1 << 16):
                    file.write(chunk)
            except BotoCoreError:
                if file.tell() == start:
                    raise
            else:
                break
    if checksum(path) != sha256:
        path.unlink()
        raise DamagedStoreError(address, f"{path.name} fails its checksum")
