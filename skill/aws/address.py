"""Where in S3 a published store's files lie.

Files are keyed by their hash and never change. The manifest is keyed by the fingerprint of its
models, so a function sees only a store that its own models made.
"""

from dataclasses import dataclass
from typing import Self

from skill.errors import InputError
from skill.store.digests import current_models, digest
from skill.store.embedded.manifest import MANIFEST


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
    def manifests_prefix(self) -> str:
        """How the key of every release's manifest starts."""
        return f"{self.prefix}models-"

    @property
    def manifest_key(self) -> str:
        """The key of the manifest for the installed models."""
        return f"{self.manifests_prefix}{digest(current_models())}/{MANIFEST}"

    def file_key(self, checksum: str) -> str:
        """Give the key of a file."""
        return f"{self.prefix}files/{checksum}"
