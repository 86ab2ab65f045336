"""Runs statements within a time limit, and connects again when the server comes back.

A transaction pooler keeps nothing between transactions, so each brings its own settings.
The pool is not psycopg_pool's, which connects in the background: there a wrong password shows only
as a timeout with no cause, after the shopper's whole wait.
"""

import logging
import re
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg

from skill.background import in_background
from skill.errors import MissingStoreError, StoreError
from skill.store.postgres.address import Parameters
from skill.store.sql import Statement

T = TypeVar("T")
Connection = psycopg.Connection[Any]
_DEFAULTS = {
    "application_name": "shelftalk",
    "client_encoding": "UTF8",
    "connect_timeout": "3",
    "keepalives_idle": "30",
    "tcp_user_timeout": "30000",
}
_SET_UP = """
SELECT set_config('search_path', 'shelftalk, public, ' || current_setting('search_path'), true),
       set_config('statement_timeout', %(limit)s, true),
       set_config('idle_in_transaction_session_timeout', %(limit)s, true),
       set_config('jit', 'off', true),
       set_config('hnsw.ef_search', '200', true),
       set_config('hnsw.iterative_scan', 'relaxed_order', true)
"""
_PAUSE = 0.1
_CHANGE_SECONDS = 1.0  # so that a note has a chance even when the request is out of time
logging.getLogger("psycopg").setLevel(logging.ERROR)  # its warnings repeat a connection's details


def _storable(value: object) -> object:
    """PostgreSQL's text holds no NUL and no lone surrogate, which a shopper's words may."""
    is_text = isinstance(value, str)
    return str(value).encode(errors="replace").decode().replace("\0", " ") if is_text else value


def _start(connection: Connection, statement: str, *values: object) -> psycopg.Cursor[Any]:
    text = statement.replace("%", "%%").replace("?", "%s").encode()
    return connection.execute(text, [*map(_storable, values)], binary=True)


def _rows(cursor: psycopg.Cursor[Any]) -> list[Any]:
    return cursor.fetchall() if cursor.description else []


def execute(connection: Connection, statement: str, *values: object) -> list[Any]:
    """Run a statement that has `?` for each value, and fetch any rows."""
    return _rows(_start(connection, statement, *values))


@contextmanager
def transaction(connection: Connection) -> Iterator[None]:
    """Run a build's transaction, with no time limit."""
    with connection.transaction():
        connection.execute(_SET_UP, {"limit": "0"})
        yield


def _close_all(connections: list[Connection]) -> None:
    for connection in connections:
        connection.close()


class Database:
    """A pool of connections, opened on first use. Threads may share it."""

    def __init__(self, parameters: Callable[[], Parameters], name: str, seconds: float = 5) -> None:
        """`parameters` is asked at each connection, as a password may have been rotated."""
        self._parameters, self._name, self._seconds = parameters, name, seconds
        self._deadline = float("inf")
        self._idle: list[Connection] = []
        weakref.finalize(self, _close_all, self._idle)

    def __str__(self) -> str:
        return self._name

    def patient(self) -> "Database":
        """Give a pool for a build, which no shopper waits on."""
        return Database(self._parameters, self._name, seconds=max(30, self._seconds))

    def allow(self, seconds: float) -> None:
        """Limit how long the coming request waits for the database in all."""
        self._deadline = time.monotonic() + seconds

    def _connect(self) -> Connection:
        parameters: dict[str, Any] = _DEFAULTS | self._parameters()
        return psycopg.connect(autocommit=True, prepare_threshold=None, **parameters)

    def _at_once(self, connection: Connection, statements: list[Statement]) -> list[Any]:
        """Run one transaction in one round trip, so that Lambda cannot freeze it half done."""
        with connection.pipeline():
            connection.execute(_SET_UP, {"limit": str(round(1000 * self._seconds))})
            cursors = [_start(connection, *statement) for statement in statements]
        return _rows(cursors[-1])

    def _failure(self, error: psycopg.Error) -> StoreError:
        if isinstance(error, psycopg.errors.UndefinedTable):
            return MissingStoreError(self)
        # The first line only: the details may quote a row, and so a shopper.
        cause = error.diag.message_primary or str(error).partition("\n")[0]
        return StoreError(f"cannot use the store at {self}: {cause}")

    def _attempt(self, work: Callable[[Connection], T], deadline: float) -> T:
        while True:
            connection = None
            try:
                try:
                    connection = self._idle.pop()
                except IndexError:
                    connection = self._connect()
                return work(connection)
            except psycopg.Error as error:
                is_lost = connection.broken if connection else not _is_refusal(error)
                if not is_lost or time.monotonic() + 2 * _PAUSE > deadline:
                    raise self._failure(error) from None
                time.sleep(0 if connection else _PAUSE)
            finally:
                if connection and not connection.closed:
                    self._idle.append(connection)

    def _run(self, work: Callable[[Connection], T], at_least: float = 0) -> T:
        now = time.monotonic()
        deadline = max(now + at_least, min(self._deadline, now + self._seconds))
        try:
            attempt = in_background(lambda: self._attempt(work, deadline))
            return attempt.result(max(0, deadline - time.monotonic()))
        except TimeoutError:
            raise StoreError(f"the store at {self} did not answer in time") from None

    def query(self, statement: str, *values: object) -> list[Any]:
        """Fetch all of a statement's rows."""
        return self._run(lambda connection: self._at_once(connection, [(statement, *values)]))

    def change(self, statements: Iterable[Statement]) -> None:
        """Commit all of the statements, or none. If the reply is lost, they may run twice."""
        steps = list(statements)
        self._run(lambda connection: self._at_once(connection, steps), _CHANGE_SECONDS)

    @contextmanager
    def session(self) -> Iterator[Connection]:
        """Give a connection of its own, with no time limit and no second try."""
        try:
            with self._connect() as connection:
                yield connection
        except psycopg.Error as error:
            raise self._failure(error) from None


def _is_refusal(error: psycopg.Error) -> bool:
    """Tell a wrong password or name, which waiting will not mend, from a busy or waking server."""
    return "FATAL" in str(error) and not re.search("database system is|too many|slots", str(error))
