"""S3, DynamoDB and Secrets Manager on loopback."""

import threading
import uuid
from types import SimpleNamespace

import pytest
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app

from skill.aws.clients import client
from tests.servers import serving


@pytest.fixture
def aws(monkeypatch):
    """Set `hang` or `deny` to a test of the WSGI environment to fail those requests.

    `cut_after` breaks each download after that many bytes.
    """
    name, released = uuid.uuid4().hex, threading.Event()
    cloud = SimpleNamespace(
        name=name,
        address=f"s3://{name}/store",
        hang=lambda _: False,
        deny=lambda _: False,
        cut_after=None,
    )
    moto = DomainDispatcherApplication(create_backend_app)

    def app(environ, start_response):
        if cloud.hang(environ):
            released.wait(30)
        if cloud.deny(environ):
            start_response("403 Forbidden", [("Connection", "close")])
            return [b""]
        if cloud.cut_after and "/files/" in environ["PATH_INFO"]:
            closing = [("Connection", "close")]
            body = moto(environ, lambda status, headers: start_response(status, headers + closing))
            return [b"".join(body)[: cloud.cut_after]]
        return moto(environ, start_response)

    with serving(app) as endpoint:
        monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
        client.cache_clear()
        client("s3").create_bucket(Bucket=name)
        client("dynamodb").create_table(
            TableName=name,
            KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
            AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
            BillingMode="PAY_PER_REQUEST",
        )
        cloud.release = released.set
        yield cloud
        released.set()
    client.cache_clear()
