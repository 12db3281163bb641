"""A PostgreSQL of our own, with its stock limit of 100 connections, for the web tests' fixtures."""

import glob
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.web.fixtures import *  # noqa: F403


def _programs():
    """The folder of PostgreSQL's programs. Debian keeps them off the PATH."""
    found = [shutil.which("initdb"), *sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb"))]
    if not any(found):
        pytest.fail("These tests need PostgreSQL: install Debian's or conda-forge's `postgresql`.")
    return Path(next(filter(None, found))).resolve().parent


@pytest.fixture(scope="session")
def postgres():
    """A connection to the running server."""
    programs = _programs()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "-N")
        options = f"-h 127.0.0.1 -p {port} -k '' -F -c max_connections=100"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", options)
        try:
            url = f"postgresql://test@127.0.0.1:{port}/postgres"
            with psycopg.connect(url, autocommit=True) as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(scope="session")
def new_database(postgres):
    """Makes an empty database, and returns its URL."""
    numbers = itertools.count()

    def new_database():
        name = f"chats_{next(numbers)}"
        postgres.execute(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://test@127.0.0.1:{postgres.info.port}/{name}"

    return new_database
