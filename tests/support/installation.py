"""The `cruxmap` command as a user runs it: real processes on a library of their own."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
import requests
from django.db import connection

from tests.support.servers import OwnRedis
from tests.support.servers import eventually as eventually
from tests.support.skips import server

_OPEN_LIBRARY = "from cruxmap.startup import open_library; open_library()"


class Installation:
    def __init__(self, folder, environment):
        self.folder = folder
        self.program = [sys.executable, "-m", "cruxmap"]
        # The inherited catalogue addresses are the closed port of tests/settings.py.
        self.environment = os.environ | {"CRUXMAP_HOME": str(folder / "home")} | environment
        self._processes = []

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run(self, *arguments, status=0):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def start(self, *arguments, **how):
        process = subprocess.Popen(
            [*self.program, *arguments],
            env=self.environment,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            text=True,
            process_group=0,
            **how,
        )
        self._processes.append(process)
        return process

    def kill(self, process):
        """`kill -9` for a process from `start`, and for every process that it started."""
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def sql(self, statement):
        """The rows that a statement gives, straight from the library's database."""
        url = self.environment.get("CRUXMAP_DATABASE_URL")
        file = f"{self.environment['CRUXMAP_HOME']}/library.sqlite3"
        with closing(psycopg.connect(url) if url else sqlite3.connect(file, 60)) as opened, opened:
            cursor = opened.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def serve(self, **how):
        """Starts `serve`, and returns its process, base address and sign-in link."""
        process = self.start("serve", "--port", "0", "--no-browser", **how)
        link = process.stdout.readline().strip()
        assert link.startswith("http://127.0.0.1:")
        return process, link.partition("/?")[0], link

    def api(self, base):
        """A function that calls the API of a server at this address."""
        session = requests.Session()
        session.headers["Authorization"] = f"Token {self.run('token').stdout.strip()}"
        return lambda path, method="GET", **how: session.request(
            method, f"{base}/api/v1/{path}", timeout=60, **how
        )

    def discard(self):
        """Ends every process at once. Celery takes seconds to stop politely."""
        for process in self._processes:
            if process.poll() is None:
                self.kill(process)
        self.close()

    def close(self):
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.wait(60)
            process.stdout.close()


@contextmanager
def postgres_database(copy_of=None):
    url, name = server("POSTGRES"), f"cruxmap_{uuid.uuid4().hex}"
    template = f"TEMPLATE {urlsplit(copy_of).path[1:]}" if copy_of else ""
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} {template}")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _migrate(folder, url):
    library = Installation(folder, {"CRUXMAP_DATABASE_URL": url})
    library.program = [sys.executable, "-c", _OPEN_LIBRARY]
    library.run()


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """A data folder whose SQLite file has its tables. Copying it is quicker than migrating."""
    folder = tmp_path_factory.mktemp("migrated")
    _migrate(folder, "")
    # Each copy makes its own.
    (folder / "home/secret_key").unlink()
    return folder / "home"


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory):
    """The address of a database that has its tables, to be copied likewise."""
    with postgres_database() as url:
        _migrate(tmp_path_factory.mktemp("migrated"), url)
        yield url


@contextmanager
def _database(request, folder, on_postgres):
    """Gives a CRUXMAP_DATABASE_URL. It has its tables, unless the test is marked `unmigrated`."""
    migrated = not request.node.get_closest_marker("unmigrated")
    if on_postgres:
        template = request.getfixturevalue("migrated_postgres") if migrated else None
        with postgres_database(template) as url:
            yield url
    else:
        if migrated:
            shutil.copytree(request.getfixturevalue("migrated_home"), folder / "home")
        yield ""


@pytest.fixture
def installation(request, tmp_path, catalogue):
    """An empty library, on the kind of database that the suite is running on."""
    with _database(request, tmp_path, connection.vendor == "postgresql") as url:
        made = Installation(tmp_path, catalogue.environment | {"CRUXMAP_DATABASE_URL": url})
        yield made
        made.discard()


@pytest.fixture
def server_installation(request, tmp_path, catalogue):
    """An empty library on Postgres and its own Redis. No worker runs until the test starts one."""
    with _database(request, tmp_path, on_postgres=True) as url, OwnRedis(tmp_path) as redis:
        servers = {"CRUXMAP_DATABASE_URL": url, "CRUXMAP_REDIS_URL": redis.url}
        made = Installation(tmp_path, catalogue.environment | servers)
        made.redis = redis
        yield made
        made.discard()
