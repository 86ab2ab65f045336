"""Takes a database's connection from Secrets Manager."""

import json

from skill.aws.clients import AWS_ERRORS, client
from skill.errors import InputError, StoreError
from skill.store.postgres.address import Parameters, parse_address

_RDS_NAMES = {
    "username": "user",
    **{n: n for n in ("host", "port", "dbname", "password", "sslmode")},
}


def secret_parameters(arn: str) -> Parameters:
    """Read a secret that holds `postgresql://...`, or the JSON that RDS's rotation uses."""
    try:
        secret: str = client("secretsmanager").get_secret_value(SecretId=arn)["SecretString"]
        if not secret.lstrip().startswith("{"):
            return parse_address(secret.strip())
        given = json.loads(secret)
        named = {ours: str(given[theirs]) for theirs, ours in _RDS_NAMES.items() if theirs in given}
    except AWS_ERRORS as error:
        raise StoreError(f"cannot read the secret {arn}: {error}") from error
    except (InputError, ValueError, KeyError):
        raise StoreError(f"the secret {arn} is neither an address nor RDS's JSON") from None
    if "host" not in named:
        raise StoreError(f"the secret {arn} names no host")
    return {"sslmode": "require"} | named
