"""Database servers of our own, each on a free loopback port and with a data folder of its own."""

import contextlib
import glob
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import sqlalchemy

USER = "nobody" if os.geteuid() == 0 else None  # the servers refuse to run as root


def program(name, package):
    folders = [*os.get_exec_path(), "/usr/sbin", *glob.glob("/usr/lib/postgresql/*/bin")]
    found = shutil.which(name, path=os.pathsep.join(folders))
    assert found, f"These tests need {name}. Install Debian's package {package}."
    return found


class Server:
    """A subclass gives the server's `url`, and prepares its `command`."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._numbers = itertools.count()

    @contextlib.contextmanager
    def running(self):
        with tempfile.TemporaryDirectory() as folder:  # pytest's are closed to other users
            self.folder = Path(folder)
            if USER:
                shutil.chown(folder, USER)
            self.command = self.prepare()
            try:
                self.start()
                yield self
            finally:
                self.stop()

    def start(self):
        self._process = self._spawn(self.command)
        while True:
            with contextlib.suppress(sqlalchemy.exc.OperationalError):
                self.execute("SELECT 1")
                return
            assert self._process.poll() is None, (self.folder / "log").read_text()
            time.sleep(0.05)

    def stop(self):
        self._process.send_signal(self.stop_signal)
        self._process.wait()

    @contextlib.contextmanager
    def outage(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def new_database(self):
        """Make an empty database, and return its URL."""
        name = f"chats_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def execute(self, statement):
        return execute(self.url(), statement)

    def _run(self, *command):
        assert self._spawn(command).wait() == 0, (self.folder / "log").read_text()

    def _spawn(self, command):
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(command, user=USER, cwd=self.folder, stdout=log, stderr=log)


class PostgreSQL(Server):
    """It has the stock limit of 100 connections."""

    name = "postgresql"
    stop_signal = signal.SIGINT  # which does not wait for clients to leave

    def url(self, database="postgres"):
        return f"postgresql+psycopg://test@127.0.0.1:{self.port}/{database}"

    def prepare(self):
        options = "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        self._run(program("initdb", "postgresql"), "--pgdata=data", *options)
        settings = f"-D data -h 127.0.0.1 -p {self.port} -F -N 100 -c unix_socket_directories="
        return [program("postgres", "postgresql"), *settings.split()]


class PgBouncer(Server):
    """Gives each transaction the next of a few connections to PostgreSQL."""

    name = "pgbouncer"
    stop_signal = signal.SIGKILL  # the others wait for clients, depending on the release
    url = PostgreSQL.url

    def __init__(self, postgresql):
        super().__init__()
        self._postgresql = postgresql

    def new_database(self):
        return self.url(sqlalchemy.make_url(self._postgresql.new_database()).database)

    def prepare(self):
        (self.folder / "pgbouncer.ini").write_text(
            "[databases]\n"
            f"* = host=127.0.0.1 port={self._postgresql.port} user=test\n"
            "[pgbouncer]\n"
            "listen_addr = 127.0.0.1\n"
            f"listen_port = {self.port}\n"
            "unix_socket_dir =\n"
            "auth_type = any\n"
            "pool_mode = transaction\n"
            "default_pool_size = 4\n"
            "server_round_robin = 1\n"
            "server_idle_timeout = 2\n"
        )
        (self.folder / "pgbouncer.ini").chmod(0o644)
        return [program("pgbouncer", "pgbouncer"), "pgbouncer.ini"]


class MariaDB(Server):
    """It has the least helpful defaults: Latin-1, and 4 MiB in a statement, as MySQL 5.7 had."""

    name = "mariadb"

    def url(self, database="mysql"):
        # Otherwise PyMySQL loads the system's certificates for each connection.
        return f"mysql+pymysql://root@127.0.0.1:{self.port}/{database}?ssl_disabled=1"

    def prepare(self):
        options = "--no-defaults", f"--datadir={self.folder}/data", "--innodb-log-file-size=32M"
        install = program("mariadb-install-db", "mariadb-server")
        self._run(install, *options, "--auth-root-authentication-method=normal", "--skip-test-db")
        return [
            program("mariadbd", "mariadb-server"),
            *options,
            "--bind-address=127.0.0.1",
            f"--port={self.port}",
            f"--socket={self.folder}/socket",
            "--character-set-server=latin1",
            "--max-allowed-packet=4M",
            "--innodb-flush-log-at-trx-commit=0",
        ]


def execute(url, statement):
    """Run one statement on a connection of its own, and return its rows."""
    engine = sqlalchemy.create_engine(
        url, poolclass=sqlalchemy.NullPool, isolation_level="AUTOCOMMIT"
    )
    with engine.connect() as connection:
        result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else []
