"""AWS clients that give up quickly."""

from functools import cache
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

AWS_ERRORS = (BotoCoreError, ClientError)


@cache
def client(service: str, *, patient: bool = False) -> Any:
    """Make a client on first use, which in Lambda is after SnapStart's restore."""
    hurried = Config(connect_timeout=1, read_timeout=3, retries={"total_max_attempts": 2})
    return boto3.session.Session().client(service, config=None if patient else hurried)
