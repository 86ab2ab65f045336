"""A real PostgreSQL server and a real Dask cluster, on loopback."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from skill.store.locations import storage_at
from tests.servers import free_port

PASSWORD = "open-sesame"


class Postgres:
    """A server with its own data folder. `settings` are added to its configuration."""

    def __init__(self, settings="fsync = off"):
        if "POSTGRES_BIN" not in os.environ:
            pytest.skip("needs PostgreSQL with pgvector: source .ci/tools")
        self.port, self._names = free_port(), (f"shop{n}" for n in itertools.count())
        self._folder = Path(tempfile.mkdtemp(prefix="shelftalk-postgres-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        (self._folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(self._folder, self.user)
        self._run(
            "initdb", "-N", "-U", "shop", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8"
        )
        with (self._folder / "data" / "postgresql.conf").open("a") as file:
            file.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\n")
            file.write(f"unix_socket_directories = ''\n{settings}\n")

    def _run(self, program, *arguments):
        command = [Path(os.environ["POSTGRES_BIN"], program), "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self.user, check=True, stdout=subprocess.DEVNULL
        )

    def control(self, action, mode="fast"):
        """Start, stop or restart. The mode `immediate` is a crash."""
        self._run("pg_ctl", action, "-m", mode, "-l", "log")

    def __enter__(self):
        self.control("start")
        return self

    def __exit__(self, *_):
        self.control("stop", "immediate")
        shutil.rmtree(self._folder)

    def address(self, database):
        return f"postgresql://shop:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, database, statement):
        import psycopg

        with psycopg.connect(self.address(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, template="template1"):
        name = next(self._names)
        ending = f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{template}'"
        self.execute("postgres", ending)
        self.execute("postgres", f"CREATE DATABASE {name} TEMPLATE {template}")
        return name


@contextmanager
def pooler(server, database):
    """Give a database's address through PgBouncer, which resets a connection after each transaction."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("needs PgBouncer: source .ci/tools")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\n{database} = host=127.0.0.1 port={server.port} user=shop password={PASSWORD}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
            "server_reset_query_always = 1\n"
        )
        process = subprocess.Popen([program, "-q", settings], user=server.user)
        try:
            address = f"postgresql://shop@127.0.0.1:{port}/{database}"
            storage_at(address).exists()  # waits until it listens
            yield address
        finally:
            process.kill()
            process.wait()


class Cluster:
    """A scheduler and worker processes of one thread each, which nothing restarts."""

    def __init__(self, folder, workers=2):
        self._distributed = pytest.importorskip("distributed", reason="needs the dask extra")
        self._folder, self._size, self._processes = folder, workers, []
        self._port = free_port()
        self.address = f"tcp://127.0.0.1:{self._port}"

    def _start(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self._processes.append(
            subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        )

    def fill(self):
        """Start the workers that are missing, and wait for them."""
        for _ in range(self._size + 1 - sum(p.poll() is None for p in self._processes)):
            self._start("worker", self.address, "--nthreads", "1", "--no-nanny")
        with self._distributed.Client(self.address, timeout=60, set_as_default=False) as client:
            if self._size:
                client.wait_for_workers(self._size, timeout=60)

    def kill_a_worker(self):
        worker = next(p for p in self._processes[1:] if p.poll() is None)
        worker.send_signal(signal.SIGKILL)
        worker.wait()

    def __enter__(self):
        self._start("scheduler", "--port", str(self._port))
        self.fill()
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
            process.wait()
