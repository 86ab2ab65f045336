"""Builds a store from a merchant's files, or brings one up to date."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace as replaced
from pathlib import Path

from skill.catalog import updating
from skill.catalog.importer import read_files
from skill.catalog.records import Catalog
from skill.catalog.summary import Summary
from skill.errors import InputError, disk_errors
from skill.indexing.editing import Edit, edit_store
from skill.indexing.workers import finish
from skill.store.interface import Storage
from skill.store.locations import Location, storage_at


def is_in_s3(place: Location) -> bool:
    """Tell an S3 address from a path."""
    return os.fspath(place).startswith("s3://")


@contextmanager
def local_files(files: Iterable[Location]) -> Iterator[list[Path]]:
    """Give a path for each file. Those in S3 are downloaded for as long as the block runs."""
    with ExitStack() as stack:
        paths = []
        for file in files:
            if is_in_s3(file):
                from skill.aws.transfers import downloaded

                file = stack.enter_context(downloaded(os.fspath(file)))
            paths.append(Path(file))
        yield paths


@contextmanager
def _working_storage(store: Location, *, progress: bool = False) -> Iterator[Storage]:
    if not is_in_s3(store):
        yield storage_at(store)
        return
    from skill.aws.working_copy import working_copy

    with working_copy(os.fspath(store), progress=progress) as storage:
        yield storage
    finish(storage.identity)


def build(
    files: Iterable[Location],
    store: Location,
    *,
    replace: bool = False,
    mapping: Mapping[str, str] | None = None,
    currency: str | None = None,
    cart_link: str | None = None,
    product_link: str | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Summary:
    """Add the files to a store, which is made if need be. A failed build changes nothing.

    With no files, this indexes the store for the installed models.
    `replace` drops the records that the files lack. `mapping` names a column for a field.
    `scheduler` is the address of a Dask cluster, which then runs the models.
    """
    with local_files(files) as paths, disk_errors("the build's temporary files"):
        records, summary = read_files(paths, mapping or {})
    if replace and not paths:
        raise InputError("name at least one file to build from")
    given = {"currency": currency, "cart_link": cart_link, "product_link": product_link}
    settings = {name: value for name, value in given.items() if value is not None}
    edit = Edit(records.apply, records.names(), settings, replace, bool(paths), is_in_s3(store))
    with _working_storage(store, progress=progress) as storage:
        if replace and summary.skipped and storage.exists():
            raise InputError(
                f"{summary.skipped[0]}; with --replace, a bad row would lose its record"
            )
        with disk_errors("the build's temporary files"):
            totals = edit_store(storage, edit, scheduler=scheduler, progress=progress)
    return replaced(summary, **totals)  # type: ignore[arg-type]


def remove(store: Location, product: str, question: str | None = None) -> None:
    """Remove one question of a product, or else the product with all of its Q&A."""

    def drop(catalog: Catalog) -> None:
        updating.remove(catalog, product, question)

    with _working_storage(store) as storage:
        edit_store(storage, Edit(drop, [product]))
