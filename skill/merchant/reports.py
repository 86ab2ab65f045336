"""A build's summary and an evaluation, in plain words."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skill.catalog.summary import Summary
from skill.merchant.spreadsheets import to_csv

if TYPE_CHECKING:
    from skill.merchant.evaluation import Evaluation

_ROWS_SHOWN = 20


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def skipped_lines(summary: Summary) -> Iterator[str]:
    """Name the first skipped rows."""
    yield from (f"Skipped {row}" for row in summary.skipped[:_ROWS_SHOWN])
    if (more := len(summary.skipped) - _ROWS_SHOWN) > 0:
        yield f"Skipped {more:,} more rows; --skipped FILE lists them all."
    yield from (f"Left out a cell of {cell}" for cell in summary.bad_cells[:_ROWS_SHOWN])
    if (more := len(summary.bad_cells) - _ROWS_SHOWN) > 0:
        yield f"Left out {more:,} more cells; --skipped FILE lists them all."


def skipped_table(summary: Summary) -> bytes:
    """List every skipped row as CSV."""
    rows = (
        (r.file, r.line, r.cause, json.dumps(r.fields, default=str, ensure_ascii=False))
        for r in summary.skipped + summary.bad_cells
    )
    return to_csv(("file", "line", "cause", "row"), rows)


def summary_lines(summary: Summary) -> Iterator[str]:
    """Say what was read, merged and skipped, and what the store now holds."""
    yield f"Read {_count(summary.rows, 'row')}; skipped {len(summary.skipped):,}."
    for reason, count in sorted((+summary.merged).items()):
        yield f"Merged {_count(count, 'row')} as {reason}."
    if summary.unapproved:
        yield f"Left out as rejected, spam or unpublished: {_count(summary.unapproved, 'row')}."
    for file, count in summary.restated.items():
        yield f"{file} replaced its earlier answers to {_count(count, 'question')}."
    for file, count in summary.added_to.items():
        yield f"{file} kept the stored answers to {_count(count, 'question')}, and added any new."
    for file, columns in summary.extra_columns.items():
        yield f"Read as attributes, from {file}: {', '.join(sorted(columns)[:30])}."
    for file, columns in summary.unused_columns.items():
        names = ", ".join(sorted(columns)[:30])
        yield f"Columns not used in {file}: {names}. To use one: --map FIELD=COLUMN."
    yield (
        f"The store holds {_count(summary.products, 'product')}, "
        f"{_count(summary.questions, 'question')} and {_count(summary.answers, 'answer')}."
    )
    if summary.unpublished:
        yield f"Not offered, as drafts or unpublished: {_count(summary.unpublished, 'product')}."
    if summary.untitled:
        yield f"With no title, so voting but not offered: {_count(summary.untitled, 'product')}."


def evaluation_lines(result: "Evaluation") -> Iterator[str]:
    """Say how often the skill answered, and how often rightly."""
    yield f"Hid {result.answered.total} answered yes/no questions, and asked them again."
    yield f"The skill said yes or no to {result.answered}."
    if result.answered.count:
        yield f"It was right on {result.right}."
        yield f"Always saying yes would be right on {result.always_yes} of the same questions."
    yield f"Of all the hidden questions, yes is right for {result.always_yes_overall}."
    yield "Right means agreeing with the hidden answers, as the model reads them."
