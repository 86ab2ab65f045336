"""AWS clients that give up quickly."""

import threading
from functools import cache
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

AWS_ERRORS = (BotoCoreError, ClientError)


_SESSION, _LOCK = boto3.session.Session(), threading.Lock()  # a session is not thread-safe


def prepare(service: str) -> None:
    """Load a service's model before SnapStart's snapshot, with no credentials and no connection."""
    with _LOCK:
        _SESSION.client(service, "us-east-1", aws_access_key_id="-", aws_secret_access_key="-")  # noqa: S106


@cache
def client(service: str, *, patient: bool = False) -> Any:
    """Make a client on first use, which in Lambda is after SnapStart's restore."""
    hurried = Config(connect_timeout=1, read_timeout=3, retries={"total_max_attempts": 2})
    with _LOCK:
        return _SESSION.client(service, config=None if patient else hurried)
