"""Reads a database's address, without ever repeating its password."""

import re

import psycopg
from psycopg.conninfo import conninfo_to_dict

from skill.errors import InputError

Parameters = dict[str, str]
"""As libpq names them: host, port, dbname, user, password, sslmode and so on."""
# With a bare "@" or "/" in a password, libpq takes the rest of it for a host, and quotes that.
_SPILT_PASSWORD = re.compile(r"postgres(?:ql)?://[^@/]*[@/].*@", re.DOTALL)


def parse_address(address: str) -> Parameters:
    """Read `postgresql://USER:PASSWORD@HOST/DATABASE`."""
    try:
        if address.startswith("postgres") and not _SPILT_PASSWORD.match(address):
            parameters = {key: str(value) for key, value in conninfo_to_dict(address).items()}
            if re.fullmatch(r"[\d,]*", parameters.get("port", "")):
                return parameters
    except (psycopg.Error, UnicodeError):
        pass  # libpq's message quotes the address
    raise InputError(
        "the store's address is not postgresql://USER:PASSWORD@HOST:PORT/DATABASE; "
        "in a password, write @ as %40, / as %2F and % as %25"
    )


def public_name(parameters: Parameters) -> str:
    """Name a database in a message."""
    host = ":".join(filter(None, map(parameters.get, ("host", "port"))))
    return f"postgresql://{host}/{parameters.get('dbname', '')}"
