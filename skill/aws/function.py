"""Wires the skill up as a Lambda function."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

from skill.errors import InputError
from skill.inference.sessions import load
from skill.inference.vocabulary import vocabulary
from skill.store.embedded.store import LatestStore
from skill.store.interface import Latest
from skill.store.journal import Journal
from skill.store.locations import is_database, storage_at
from skill.voice.alexa.skill import Skill
from skill.voice.dialogue.turn import Reply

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


def _open(place: str) -> tuple[Latest, Journal | None, Callable[[float], None]]:
    """Give the store, its own journal if it can be written, and a way to limit a request's wait."""
    # boto3 and psycopg each take a fifth of a second to import, which a bundled store need not pay.
    if place.startswith("s3://"):
        from skill.aws.bucket import Bucket

        bucket = Bucket(place)
        return LatestStore(bucket), None, bucket.allow
    if place.startswith("arn:") or is_database(place):
        from skill.aws.secret import secret_parameters
        from skill.store.postgres.connections import Database
        from skill.store.postgres.storage import DatabaseStorage

        storage = (
            DatabaseStorage.at(place)
            if is_database(place)
            else DatabaseStorage(Database(lambda: secret_parameters(place), place))
        )
        return storage, storage.journal, storage.database.allow
    return storage_at(place), None, lambda _: None


class Function:
    """One execution environment, which takes one request at a time."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        if not (place := environment.get("SHELFTALK_STORE")):
            raise InputError(
                "set SHELFTALK_STORE to a store's folder, s3://BUCKET/PREFIX, "
                "postgresql://... or the ARN of a secret that holds that"
            )
        store, journal, self._allow = _open(place)
        if table := environment.get("SHELFTALK_TABLE"):
            from skill.aws.table import TableJournal

            journal = TableJournal(table)
        needed = {"s3": place.startswith("s3://"), "secretsmanager": place.startswith("arn:")}
        for service in (name for name, used in (needed | {"dynamodb": table}).items() if used):
            from skill.aws.clients import prepare

            prepare(service)
        self._replies: list[Reply | None] = []
        skill_id = environment.get("SHELFTALK_SKILL_ID") or None
        self._skill = Skill(store, journal, skill_id, self._replies.append)
        for name in ("wordpiece", "unigram"):
            vocabulary(name)
        for model in (
            "encoder",
            "interpreter",
            "twin_head",
            "judge",
            "cps",
            "equivalence",
            "ranker",
        ):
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
