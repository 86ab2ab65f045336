"""Shortens every title of some tables, of any size."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path

from skill.batching import batched
from skill.building import is_in_s3, local_files
from skill.catalog.files import read_rows
from skill.catalog.rows import column_key
from skill.catalog.values import text
from skill.errors import InputError
from skill.indexing.jobs import ShorteningJob
from skill.indexing.workers import finish, open_pool, resumable
from skill.merchant.spreadsheets import write_csv
from skill.store.locations import Location
from skill.titles.spoken import ShortTitle

_COLUMNS = ("id", "title", *(field.name for field in fields(ShortTitle)))
_ROW_GROUP = 50_000
_Rows = Iterable[Sequence[str]]


def _titles(paths: list[Path], column: str) -> Iterator[tuple[str, str]]:
    """Give each row's id, if it has one, and its title."""
    wanted = column_key(column)
    for path in paths:
        for row in read_rows(path, lambda cells: sum(column_key(c) == wanted for c in cells)):
            cells = {column_key(name): value for name, value in row.fields.items()}
            try:
                if row.problem or wanted not in cells:
                    raise ValueError(row.problem or f"no {column!r} column; name one with --column")
                yield text(cells.get("id")), text(cells[wanted])
            except ValueError as error:
                raise InputError(f"{path}, line {row.line}: {error}") from None


def _write_parquet(path: Path, rows: _Rows) -> None:
    import pyarrow
    from pyarrow import parquet

    schema = pyarrow.schema(dict.fromkeys(_COLUMNS, pyarrow.string()))
    with parquet.ParquetWriter(path, schema) as writer:
        for group in batched(rows, _ROW_GROUP):
            writer.write_table(pyarrow.table([*map(list, zip(*group, strict=True))], schema=schema))


def _write_csv(path: Path, rows: _Rows) -> None:
    with path.open("wb") as file:
        write_csv(file, _COLUMNS, rows)


def shorten_tables(
    files: Iterable[Location], output: str, column: str, scheduler: str | None = None
) -> None:
    """Write a row for each row of the files, in order. A stopped run resumes."""
    write = {".csv": _write_csv, ".parquet": _write_parquet}.get(Path(output).suffix.lower())
    if write is None:
        raise InputError("the output's name must end in .csv or .parquet")
    if is_in_s3(output):
        from skill.aws import transfers
    if transfers.exists(output) if is_in_s3(output) else Path(output).exists():
        raise InputError(f"{output} exists; name a new file for --output")
    beside = None if is_in_s3(output) else Path(output).parent
    with (
        tempfile.TemporaryDirectory(dir=beside) as scratch,
        local_files(files) as paths,
        open_pool(scheduler) as pool,
        resumable(os.fspath(output), pool, progress=True) as workers,
    ):
        workers.complete(ShorteningJob(title) for _, title in _titles(paths, column) if title)
        blank, draft = ShortTitle("", "", "", ""), Path(scratch, "draft")
        rows = (
            (key, title, *astuple(workers.result(ShorteningJob(title)) if title else blank))
            for key, title in _titles(paths, column)
        )
        write(draft, rows)
        if is_in_s3(output):
            transfers.upload(draft, output)
        else:
            draft.replace(output)
    finish(os.fspath(output))
