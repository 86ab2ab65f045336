"""Wires the skill up as a Lambda function."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from skill.errors import InputError
from skill.inference.sessions import load
from skill.inference.vocabulary import vocabulary
from skill.store.journal import Journal
from skill.store.sources import Folder, Source
from skill.store.store import LatestStore
from skill.voice.alexa import Skill
from skill.voice.turn import Reply

_STORE_SECONDS = 5.0  # of Alexa's eight; a note may take one more


def _metrics(milliseconds: float, reply: Reply | None, *, failed: bool) -> dict[str, Any]:
    """Describe a request in CloudWatch's embedded metric format, with nothing of the shopper."""
    values: dict[str, Any] = {"Latency": round(milliseconds, 1), "Failures": int(failed)}
    groups = [
        {
            "Dimensions": [[]],
            "Metrics": [{"Name": "Latency", "Unit": "Milliseconds"}, {"Name": "Failures"}],
        }
    ]
    if reply and reply.finding:
        abstained = reply.finding.verdict == "unknown"
        values |= {
            "Source": reply.finding.source,
            "Answers": int(not abstained),
            "Abstentions": int(abstained),
        }
        groups.append(
            {"Dimensions": [["Source"]], "Metrics": [{"Name": "Answers"}, {"Name": "Abstentions"}]}
        )
    directives = [{"Namespace": "Shelftalk", **group} for group in groups]
    return {
        "_aws": {"Timestamp": int(time.time() * 1000), "CloudWatchMetrics": directives},
        **values,
    }


class Function:
    """One execution environment, which takes one request at a time."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        if not (place := environment.get("SHELFTALK_STORE")):
            raise InputError("set SHELFTALK_STORE to a store's folder, or to s3://BUCKET/PREFIX")
        source: Source = Folder(Path(place))
        journal: Journal | None = None
        self._allow: Callable[[float], None] = lambda _: None
        # boto3 takes a fifth of a second to import, which a bundled store need not pay.
        if place.startswith("s3://"):
            from skill.aws.bucket import Bucket

            source = bucket = Bucket(place)
            self._allow = bucket.allow
        if table := environment.get("SHELFTALK_TABLE"):
            from skill.aws.table import TableJournal

            journal = TableJournal(table)
        self._replies: list[Reply | None] = []
        skill_id = environment.get("SHELFTALK_SKILL_ID") or None
        self._skill = Skill(LatestStore(source), journal, skill_id, self._replies.append)
        vocabulary("wordpiece")
        for model in ("encoder", "twin_head", "matcher", "cps", "equivalence"):
            load(model)

    def __call__(self, event: Mapping[str, Any]) -> dict[str, Any]:
        """Answer a request, and log its metrics."""
        started = time.perf_counter()
        self._replies.clear()
        self._allow(_STORE_SECONDS)
        response = self._skill.handle(event)
        reply = next(iter(self._replies), None)
        metrics = _metrics(
            1000 * (time.perf_counter() - started), reply, failed=None in self._replies
        )
        sys.stdout.write(json.dumps(metrics) + "\n")
        return response
