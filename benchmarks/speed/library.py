"""A built library, and the throwaway copies of it on which the parts are measured."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import requests
from filelock import FileLock

from tests.support.installation import Installation
from tests.support.servers import OwnRedis

FULL_SIZE = 15_000
# Nothing is fetched, and the models are no part of what is measured.
_ALONE = {"CRUXMAP_OFFLINE": "1", "CRUXMAP_MODELS": "off", "CRUXMAP_REDIS_URL": ""}
_BUILD = """
from cruxmap.startup import open_library
open_library()
from benchmarks.speed.building import build
build({})
"""


class Member(requests.Session):
    """Signed in as the owner. Takes paths, and raises for any reply that is an error."""

    def __init__(self, link: str) -> None:
        super().__init__()
        self.trust_env = False
        self.base, _, token = link.partition("/?token=")
        self.get(f"/?token={token}")
        self.headers["Authorization"] = f"Token {token}"
        self.get("/add/")
        self.headers["X-CSRFToken"] = next(c.value for c in self.cookies if "csrf" in c.name)

    def request(self, method: Any, url: Any, *args: Any, **how: Any) -> requests.Response:
        reply = super().request(method, self.base + url, *args, **{"timeout": 300} | how)
        reply.raise_for_status()
        return reply


class Library(Installation):
    """On SQLite it is a laptop's. On Postgres it is a server's, with a Redis of its own."""

    def __init__(self, folder: Path, size: int, environment: dict[str, str]) -> None:
        super().__init__(folder, _ALONE | environment)
        self.size = size
        self.is_server = bool(environment["CRUXMAP_DATABASE_URL"])

    @cached_property
    def built(self) -> dict[str, Any]:
        """What building.py made."""
        return dict(json.loads((self.folder / "home" / "built.json").read_text()))

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Runs `serve`, and on a server a Celery worker. Yields the sign-in link."""
        try:
            if self.is_server:
                self.start("worker")
            yield self.serve()[2]
        finally:
            self.close()


class Original:
    """Built once, and never changed. `postgres` is a server's address, or empty for SQLite."""

    def __init__(self, store: Path, size: int, postgres: str) -> None:
        self.size, self._postgres = size, postgres
        self.database = "Postgres" if postgres else "SQLite"
        self._name = f"cruxmap_bench_{size}"
        self._folder = store / f"{self.database}-{size}"
        self._lock = FileLock(self._folder.with_suffix(".lock"))

    def build(self) -> None:
        library = Library(self._folder, self.size, self._address(self._name))
        with self._lock:
            if (self._folder / "home" / "built.json").exists():
                # It may need migrating, which each copy would otherwise do for itself.
                library.run("watch", "status")
                return
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            self._ask(f"DROP DATABASE IF EXISTS {self._name}", f"CREATE DATABASE {self._name}")
            command = [sys.executable, "-c", _BUILD.format(self.size)]
            subprocess.run(command, env=library.environment, check=True)

    @contextmanager
    def copy(self) -> Iterator[Library]:
        name = f"{self._name}_{uuid4().hex[:8]}"
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cruxmap-")))
            with self._lock:
                unwanted = shutil.ignore_patterns("backups")
                shutil.copytree(self._folder / "home", folder / "home", ignore=unwanted)
                self._ask(f"CREATE DATABASE {name} TEMPLATE {self._name} STRATEGY FILE_COPY")
            stack.callback(self._ask, f"DROP DATABASE {name} WITH (FORCE)")
            # Or the first commit that is measured would wait for the whole copy to reach the disk.
            os.sync()
            environment = self._address(name)
            if self._postgres:
                environment["CRUXMAP_REDIS_URL"] = stack.enter_context(OwnRedis(folder)).url
            library = Library(folder, self.size, environment)
            stack.callback(library.close)
            yield library

    def _address(self, name: str) -> dict[str, str]:
        url = self._postgres and urlsplit(self._postgres)._replace(path=f"/{name}").geturl()
        return {"CRUXMAP_DATABASE_URL": url}

    def _ask(self, *statements: str) -> None:
        if self._postgres:
            with psycopg.connect(self._postgres, autocommit=True) as server:
                for statement in statements:
                    server.execute(statement)
