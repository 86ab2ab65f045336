import base64
import datetime
import json

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from skill.voice.alexa.conversation import SIMULATOR_SKILL_ID
from skill.voice.alexa.skill import Skill
from skill.web.local import local_app
from skill.web.signatures import public_roots
from skill.web.signed import signed_app

ADDRESS = "https://s3.amazonaws.com/echo.api/cert.pem"
OURS, THEIRS, SIGNER = (rsa.generate_private_key(65537, 2048) for _ in range(3))


def now(**shift):
    return datetime.datetime.now(datetime.UTC) + datetime.timedelta(**shift)


def certificate(key, issuer_key, host=None, days=1):
    subject, issuer = (
        x509.Name.from_rfc4514_string(f"CN={name}") for name in (host or "root", "root")
    )
    builder = x509.CertificateBuilder(
        issuer, subject, key.public_key(), 1, now(days=-9), now(days=days)
    )
    is_root = host is None
    usage = x509.KeyUsage(not is_root, False, False, False, False, is_root, False, False, False)
    extensions = [
        (x509.BasicConstraints(is_root, None), True),
        (usage, True),
        (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
        (x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False),
    ]
    if host:
        extensions.append((x509.SubjectAlternativeName([x509.DNSName(host)]), False))
        extensions.append((x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.SERVER_AUTH]), False))
    for extension, critical in extensions:
        builder = builder.add_extension(extension, critical)
    return builder.sign(issuer_key, hashes.SHA256())


@pytest.fixture
def post(demo):
    def send(
        issuer=OURS,
        host="echo-api.amazon.com",
        days=1,
        address=ADDRESS,
        tamper=b"",
        skill_id=SIMULATOR_SKILL_ID,
        **fields,
    ):
        chain = certificate(SIGNER, issuer, host, days).public_bytes(serialization.Encoding.PEM)
        app = signed_app(
            Skill(demo.storage, skill_id=skill_id), [certificate(OURS, OURS)], lambda _: chain
        )
        request = demo.chat().open().request
        request["request"] |= {"timestamp": now().isoformat()} | fields
        body = json.dumps(request).encode()
        signature = base64.b64encode(
            SIGNER.sign(body, padding.PKCS1v15(), hashes.SHA256())
        ).decode()
        headers = {"Signature-256": signature, "SignatureCertChainUrl": address}
        return app.test_client().post(
            "/", data=body + tamper, headers=headers, content_type="application/json"
        )

    return send


def test_a_signed_request_is_served(post):
    assert "Welcome" in post().json["response"]["outputSpeech"]["ssml"]
    assert post(type="Alexa.Invented.Later").json["response"] == {}


@pytest.mark.parametrize(
    "fault",
    [
        {"tamper": b" "},
        {"issuer": THEIRS},
        {"host": "shop.example"},
        {"days": -1},
        {"skill_id": "amzn1.ask.skill.other"},
        {"timestamp": now(seconds=-160).isoformat()},
        {"timestamp": "2027-01-01T00:00:00"},
        {"address": ""},
        {"address": ADDRESS.replace("https", "http")},
        {"address": ADDRESS.replace(".com", ".com:8443")},
        {"address": ADDRESS.replace(".com", ".com.shop.example")},
        {"address": ADDRESS.replace("cert", "../other/cert")},
        {"address": ADDRESS.replace("cert", "%2e%2e/other/cert")},
    ],
)
def test_anything_else_is_refused(post, fault):
    assert post(**fault).status_code == 400


def test_the_signed_port_serves_nothing_else(demo):
    app = signed_app(Skill(demo.storage, skill_id=SIMULATOR_SKILL_ID), public_roots())
    assert [rule.rule for rule in app.url_map.iter_rules()] == ["/"]
    assert app.test_client().post("/", json=demo.chat().open().request).status_code == 400


def test_invoke_runs_the_same_skill(demo):
    exchange = demo.chat().say("find a kettle")
    assert (
        local_app(demo).test_client().post("/invoke", json=exchange.request).json
        == exchange.response
    )


@pytest.mark.parametrize(
    "stranger",
    [
        {"headers": {"Host": "shop.example"}},
        {"headers": {"Origin": "https://shop.example"}},
        {"headers": {"Origin": "http://localhost:81"}},
        {"headers": {"X-Forwarded-For": "192.0.2.1"}},
        {"environ_base": {"REMOTE_ADDR": "192.0.2.1"}},
    ],
)
@pytest.mark.parametrize("path", ["/invoke", "/talk", "/console/corrections"])
def test_the_local_app_refuses_strangers(demo, path, stranger):
    assert local_app(demo).test_client().post(path, json={}, **stranger).status_code == 403


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"[]", 400), (b"\xff", 400), (b"[" * 99_999, 400), (b" " * 300_000, 413)],
    ids=range(5),
)
def test_bad_bodies_get_a_clear_refusal(demo, body, status):
    response = local_app(demo).test_client().post("/invoke", data=body)
    assert (response.status_code, list(response.json)) == (status, ["error"])
