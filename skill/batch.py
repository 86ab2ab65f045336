"""Runs a job over standard input, a line at a time."""

import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

from skill.errors import InputError, ShelftalkError

_LINE_BYTES = 1 << 20


def print_line(line: object) -> None:
    """Write text or JSON at once, as a caller may be waiting on the pipe."""
    print(line if isinstance(line, str) else json.dumps(line), flush=True)  # noqa: T201


def input_lines() -> Iterator[str]:
    """Read lines as they come. Of a line past the limit, only the start is kept."""
    while line := sys.stdin.buffer.readline(_LINE_BYTES):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(_LINE_BYTES)
        yield line.decode("utf-8-sig", errors="replace").strip()


def _arguments(line: str, kinds: dict[str, type]) -> list[Any]:
    try:
        given = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError("the line is not valid JSON of at most 1 MB") from None
    values = [given.get(name) if isinstance(given, dict) else None for name in kinds]
    values = [str(value) if type(value) is int else value for value in values]  # a numeric id
    for (name, kind), value in zip(kinds.items(), values, strict=True):
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in value):  # type: ignore[attr-defined]
            raise InputError(
                f"the line needs {name!r}, as {'text' if kind is str else 'a list of texts'}"
            )
    return values


def run_batch(job: Callable[..., object], **kinds: type) -> None:
    """Give each JSON line's fields to the job. A bad line gets an error in its place."""
    failures = 0
    for line in filter(None, input_lines()):
        try:
            print_line(job(*_arguments(line, kinds)))
        except ShelftalkError as error:
            failures += 1
            print_line({"error": str(error)})
    if failures:
        raise InputError(f"{failures} of the lines failed")
