"""Reads CSV, TSV, XLSX and Parquet."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from pathlib import Path

import charset_normalizer

from skill.catalog.rows import FIELD_LIMIT, Row, check_unpacked_size, column_key, open_bytes
from skill.errors import InputError

HeaderScore = Callable[[Sequence[object]], int]
"""How many of a row's cells are column names that we know."""
_Lines = Iterable[tuple[int, Sequence[object]]]

_HEADER_WITHIN = 20
_SAMPLE_BYTES = 16 << 20
_SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel writes
_CELL_PLACE = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_FREE_CELLS, _CELLS_PER_FILLED = 2_000_000, 200
# In Google's feeds a quote does not enclose a cell: "Woven in Wales","Machine washable".
_BARE_QUOTES = re.compile(r'(?<![^\t])"[^"\t\r\n]*"[^"\t\r\n][^\t\r\n]*')
_PHP_QUOTE = re.compile(r'\\"(?!")')


def _filled(cells: Sequence[object]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)


def _rows_under_header(path: Path, lines: _Lines, score: HeaderScore) -> Iterator[Row]:
    """Take the row near the top that looks most like a header, and name the cells below it."""
    filled = (line for line in lines if _filled(line[1]))
    top = list(islice(filled, _HEADER_WITHIN))
    if not top:
        return
    known = [(score(cells), _filled(cells)) for _, cells in top]
    start = known.index(max(known))
    header = [str(cell).strip("\ufeff \t") for cell in top[start][1]]
    uses = Counter(map(column_key, header))
    if twice := [name for name in header if uses[column_key(name)] > 1 and score([name])]:
        raise InputError(f"{path}, line {top[start][0]}: two columns are named {twice[0]!r}")
    for number, cells in chain(top[start + 1 :], filled):
        fields = {
            name: cell for name, cell in zip(header, chain(cells, repeat("")), strict=False) if name
        }
        if _filled(cells[len(header) :]):
            yield Row(number, fields, f"{len(cells)} cells under {len(header)} columns")
        elif list(cells) != list(top[start][1]):  # joined exports repeat their header
            yield Row(number, fields)


def _split(path: Path, text: Iterable[str], separator: str, strict: bool) -> _Lines:
    reader = csv.reader(text, delimiter=separator, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {number}: broken quotes or cell ({error})") from error


def _requoted(line: str, separator: str, *, by_php: bool) -> str:
    """Write two platforms' own quoting as standard CSV has it."""
    if separator == "\t":
        return _BARE_QUOTES.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', line)
    return _PHP_QUOTE.sub('""', line) if by_php else line


def read_delimited(path: Path, score: HeaderScore) -> Iterator[Row]:
    """Read a text table, with whichever separator reveals a header."""
    csv.field_size_limit(max(csv.field_size_limit(), 4 * FIELD_LIMIT))
    with open_bytes(path) as file:
        sample = b"".join(file.readlines(_SAMPLE_BYTES))
        if sample.isascii():  # which says nothing of the rest
            sample += b"".join(islice((line for line in file if not line.isascii()), 1000))
        sample += b"\0" * (len(sample) % 2) * len(file.read(1))  # UTF-16 was cut mid-newline
    decoded = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1)
    if (best := decoded.best()) is None:
        raise InputError(f"{path}: not UTF-8, UTF-16 or Windows-1252 text")
    opening = str(best)[:FIELD_LIMIT]

    def fit(separator: str) -> tuple[int, int]:
        lines = _split(path, io.StringIO(opening, newline=""), separator, strict=False)
        top = islice(lines, _HEADER_WITHIN)
        return max(((score(cells), len(cells)) for _, cells in top), default=(0, 0))

    encoding = best.encoding.replace("utf_8", "utf_8_sig")
    with io.TextIOWrapper(open_bytes(path), encoding, newline="") as text:
        separator, by_php = max(_SEPARATORS, key=fit), "regularprice" in column_key(opening[:2000])
        standard = (_requoted(line, separator, by_php=by_php) for line in text)
        lines = _split(path, standard, separator, strict=True)
        yield from _rows_under_header(path, lines, score)


def _check_spread(path: Path, sheet: bytes) -> None:
    """Refuse a sheet with a far stray cell, as every empty one before it would take memory."""
    filled, last_row, last_column = 0, (0, b""), (0, b"")
    for cell in _CELL_PLACE.finditer(sheet):
        column = sum((letter - 64) * 26**power for power, letter in enumerate(cell[1][::-1]))
        filled, name = filled + 1, cell[1] + cell[2]
        last_row, last_column = (
            max(last_row, (int(cell[2]), name)),
            max(last_column, (column, name)),
        )
    if last_row[0] * last_column[0] > max(_FREE_CELLS, _CELLS_PER_FILLED * filled):
        far = " and ".join(sorted({last_row[1].decode(), last_column[1].decode()}))
        raise InputError(f"{path}: its cells reach as far as {far}; clear the stray one")


def read_workbook(path: Path, score: HeaderScore) -> Iterator[Row]:
    """Read every sheet of an Excel workbook."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
            for name in (name for name in archive.namelist() if "worksheets/" in name):
                _check_spread(path, archive.read(name))
        workbook = CalamineWorkbook.from_path(path)
        for name in workbook.sheet_names:
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield from _rows_under_header(path, enumerate(cells, 1), score)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not an Excel workbook ({error})") from error


def read_parquet(path: Path) -> Iterator[Row]:
    """Read a Parquet file's rows, numbered from 1."""
    from pyarrow import parquet

    file = parquet.ParquetFile(path)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    check_unpacked_size(path, sum(group.total_byte_size for group in groups))
    records = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(1000))
    return (Row(number, record) for number, record in enumerate(records, 1))
