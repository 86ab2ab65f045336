"""AWS clients that give up quickly."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

T = TypeVar("T")
AWS_ERRORS = (BotoCoreError, ClientError)


@cache
def client(service: str, *, patient: bool = False) -> Any:
    """Make a client on first use, which in Lambda is after SnapStart's restore."""
    hurried = Config(connect_timeout=1, read_timeout=3, retries={"total_max_attempts": 2})
    return boto3.session.Session().client(service, config=None if patient else hurried)


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start work that a request can stop waiting for. Socket timeouts alone allow a slow drip."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
