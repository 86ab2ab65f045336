"""Checks that a request was signed by Alexa.

The SDK's own check needs certvalidator, which cannot even be imported beside many OpenSSL
releases. This one follows the same rules with `cryptography`.
"""

import base64
import posixpath
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

import certifi
import requests
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.x509 import verification

Fetch = Callable[[str], bytes]

_HOST = "s3.amazonaws.com"
_SIGNER = x509.DNSName("echo-api.amazon.com")
_CHAIN_BYTES = 64_000


class BadSignatureError(Exception):
    """A request that Alexa cannot be shown to have sent."""


def public_roots() -> list[x509.Certificate]:
    """Load the certificate authorities that browsers trust."""
    roots = []
    bundle = Path(certifi.where()).read_bytes()
    for block in re.findall(rb"-----BEGIN .+?-----END CERTIFICATE-----", bundle, re.DOTALL):
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # a few are malformed
            roots.append(x509.load_pem_x509_certificate(block))
    return roots


@lru_cache(maxsize=8)
def download_chain(address: str) -> bytes:
    """Download a certificate chain, within a time and a size."""
    with requests.get(address, timeout=3, stream=True, allow_redirects=False) as response:
        response.raise_for_status()
        return next(response.iter_content(_CHAIN_BYTES), b"")


def _chain_address(given: str) -> str:
    """Rebuild the address from its checked parts, so that what is fetched is what was checked."""
    parts = urlsplit(given)
    path = posixpath.normpath(parts.path)
    is_amazons = (parts.scheme, parts.hostname) == ("https", _HOST) and parts.port in (None, 443)
    if not (is_amazons and re.fullmatch(r"/echo\.api/[\w./-]+", path)):
        raise ValueError("the certificate is not at Alexa's address")
    return f"https://{_HOST}{path}"


def check_signature(
    body: bytes, signature: str, address: str, roots: verification.Store, fetch: Fetch
) -> None:
    """Check the body's signature, and the signer's trust, dates and name."""
    try:
        signer, *issuers = x509.load_pem_x509_certificates(fetch(_chain_address(address)))
        verification.PolicyBuilder().store(roots).build_server_verifier(_SIGNER).verify(
            signer, issuers
        )
        key = signer.public_key()
        if not isinstance(key, rsa.RSAPublicKey):
            raise InvalidSignature
        key.verify(
            base64.b64decode(signature, validate=True), body, padding.PKCS1v15(), hashes.SHA256()
        )
    except (ValueError, OSError, InvalidSignature, verification.VerificationError) as error:
        raise BadSignatureError(str(error) or "the signature does not match") from error
