"""A Redis and a Postgres that belong to one test, which may therefore stop them."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.network import free_port
from tests.support.skips import program


def eventually(condition, seconds=90):
    """Waits for another process. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


class OwnRedis:
    """It saves nothing, so it always starts empty."""

    def __init__(self, folder):
        self._port = free_port()
        self._command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self._port)]
        self._command += ["--save", "", "--dir", folder]
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        eventually(self._listens)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        assert self._process.poll() is None, "redis-server did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0


class OwnPostgres:
    def __init__(self, durable=False):
        self._fsync = "on" if durable else "off"
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/pg_ctl")))
        self._pg_ctl = program("pg_ctl", *reversed(debian))
        # Postgres refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        # Not under pytest's folder, which that user cannot enter.
        self._folder = tempfile.mkdtemp(prefix="cruxmap-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        self._control("init", "-o", "-A trust -U postgres -E UTF8 --no-locale --no-sync")
        self.start()
        return self

    def __exit__(self, *exception):
        if Path(self._folder, "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -c fsync={self._fsync}"
        self._control("start", "-l", "log", "-o", options)

    def crash(self):
        """Stops without a checkpoint, so the next start has to recover."""
        self._control("stop", "-m", "immediate")

    def _control(self, *arguments):
        command = [self._pg_ctl, "--silent", "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, timeout=120)
