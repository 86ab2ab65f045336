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
from skill.store.corrections import ShopAnswer, TitleCorrection
from skill.store.embedded.home import FolderHome
from skill.store.embedded.manifest import MANIFEST, Manifest
from skill.store.embedded.sources import Folder
from skill.store.embedded.store import EmbeddedStore
from skill.store.marks import digest


def _download(s3: Any, address: Address, key: str, home: FolderHome) -> None:
    text = s3.get_object(Bucket=address.bucket, Key=key)["Body"].read()
    manifest = Manifest.from_json(text, address)
    for name, (_, mark) in manifest.files.items():
        s3.download_file(address.bucket, address.file_key(mark), str(home.folder / name))
    (home.folder / MANIFEST).write_bytes(text)
    # Corrections are not published as such, but the store holds what they made.
    store = EmbeddedStore(Folder(home.folder), manifest)
    home.corrections.save(
        TitleCorrection(item.product.id, item.product.title, parts.brand, parts.name, parts.detail)
        for item in store.products.all()
        if (parts := item.parts) and parts.corrected
    )
    home.corrections.save(
        ShopAnswer(question.product, question.text, question.answers[0].text)
        for name in store.category_names
        for question in store.category(name).all_questions()
        if question.by_shop
    )


@contextmanager
def working_copy(place: str, *, progress: bool) -> Iterator[FolderHome]:
    """Download the newest version, then publish the block's changes unless another build has."""
    address = Address.parse(place)
    folder = user_cache_path("shelftalk") / f"s3-{digest(str(address))}"
    with FileLock(folder.with_suffix(".lock")):
        # Of a stopped build only the finished parts are kept, so that this one resumes.
        folder.mkdir(0o700, exist_ok=True)
        for path in (folder / MANIFEST, *folder.glob("corrections.*")):
            path.unlink(missing_ok=True)
        home = FolderHome(folder, name=str(address))
        with using_s3(f"read the store at {address}") as s3:
            found = {o["Key"]: o for o in objects(s3, address.bucket, address.manifests_prefix)}
            ours = found.get(address.manifest_key)
            if newest := sorted(found, key=lambda k: (found[k]["LastModified"], found[k] is ours)):
                _download(s3, address, newest[-1], home)
        yield home
        only_if = {"IfMatch": ours["ETag"]} if ours else {"IfNoneMatch": "*"}
        publish(home, place, progress=progress, only_if=only_if)
        shutil.rmtree(folder)
